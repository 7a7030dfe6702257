#include <algorithm>
#include <utility>

#include "backends/interpreter/decoder.h"
#include "ir/support/diagnostics.h"
#include "ir/support/source_map.h"
#include "passes/analysis/call_graph.h"

namespace umber::interpreter {

using ir::InstId;
using ir::Op;
using ir::Value;

namespace {

constexpr uint32_t kCellsPerCost = 8;

bool is_marker(Op op) {
    return op == Op::Nop || op == Op::Param || op == Op::Carried || op == Op::Result || op == Op::End ||
           has(op, ir::kArm);
}

bool is_operation(const device::Shader& shader, const ir::Function& function) {
    const auto kind = [&](ir::TypeId type) { return ir::shape_of(shader.module->types, type).kind; };
    return shader.sources != nullptr && shader.sources->is_in_library(function.span) &&
           kind(function.result) == ir::TypeKind::Float &&
           std::ranges::count(function.params, ir::TypeKind::Void, kind) == 0 &&
           std::ranges::count(function.params, ir::TypeKind::Float, kind) != 0;
}

const ir::EntryPoint& entry_of(const device::Shader& shader) {
    for (const ir::EntryPoint& entry : shader.module->entry_points) {
        if (entry.stage == shader.entry->stage && shader.module->names.text(entry.name) == shader.entry->name) {
            return entry;
        }
    }
    throw InternalError(format("the module has no entry point `{}`", shader.entry->name));
}

}  // namespace

Program decode(const device::Shader& shader, device::Resources& resources, const Options& options) {
    const ir::Module& module = *shader.module;
    Program program{module, entry_of(shader), DataLayout(module, resources.specializations)};
    Statics statics(program, resources);
    IdVector<ir::FunctionId, Routine> routines(module.functions.size());
    for (const ir::FunctionId function : passes::callees_first(module, {&program.entry.function, 1})) {
        routines[function] = Decoder(program, statics, routines, options, module.functions[function]).run();
        routines[function].is_operation = is_operation(shader, module.functions[function]);
    }
    const Routine& main = routines[program.entry.function];
    program.frame_cells = main.frame_end;
    program.first_step = main.first_step;
    program.entry_construct = main.construct;
    return program;
}

Decoder::Decoder(Program& program, Statics& statics, const IdVector<ir::FunctionId, Routine>& routines,
                 const Options& options, const ir::Function& function)
    : program_(program),
      statics_(statics),
      routines_(routines),
      options_(options),
      function_(function),
      module_(program.module),
      body_(function.body),
      layout_(program.layout),
      places_(function.body.insts.size()) {}

Routine Decoder::run() {
    for (const ir::Inst& inst : body_.insts) {
        if (inst.op == Op::Call) free_cell_ = std::max(free_cell_, routines_[inst.callee()].frame_end);
    }
    routine_ = {.first_step = size32(program_.steps), .construct = program_.constructs++};
    routine_.result = allocate(layout_.cells(function_.result));
    routine_.parameters = allocate(0);
    note_used_components();

    regions_.emplace_back();
    for (const InstId id : body_.insts.ids()) {
        // What the compiler made up has the place of what came before it.
        if (body_.spans[id]) span_ = body_.spans[id];
        if (!is_marker(body_[id].op)) ++instructions_;
        decode(id);
    }
    close_region();
    add({.action = Action::Leave, .construct = routine_.construct});
    return routine_;
}

Cell Decoder::allocate(uint32_t size) {
    const uint32_t first = std::exchange(free_cell_, require_cells(uint64_t{free_cell_} + size));
    routine_.frame_end = std::max(routine_.frame_end, free_cell_);
    return static_cast<Cell>(first);
}

Cell Decoder::cell_of(Value value) {
    if (module_.types[type_of(value)].kind != ir::TypeKind::Pointer) {
        return value.inst() ? places_[value.inst()].cell : statics_.constant(value.constant());
    }
    // Only an argument comes here, and that is a whole variable or a parameter.
    const Pointer pointer = pointer_of(value);
    return pointer.variable_offset ? *pointer.variable_offset : statics_.number(pointer.offset);
}

Step& Decoder::add(Step step) {
    step.instructions = std::exchange(instructions_, 0);
    step.cost += step.instructions + step.size / kCellsPerCost;
    unskipped_.push_back(size32(program_.steps));
    program_.origins.push_back({.span = span_, .loop = loop_});
    return program_.steps.emplace_back(step);
}

void Decoder::set_operands(Step& step, List<Value> operands) {
    step.first = size32(program_.operands);
    step.count = size32(operands);
    for (const Value operand : operands) {
        program_.operands.push_back({cell_of(operand), ir::shape_of(module_.types, type_of(operand))});
    }
    if (operands.empty()) return;
    const Operand* added = &program_.operands[step.first];
    step.a_shape = added[0].shape;
    step.a = added[0].cell;
    step.b = added[std::min(step.count - 1, 1U)].cell;
    step.c = added[std::min(step.count - 1, 2U)].cell;
}

Step& Decoder::add_operation(Action action, InstId id, List<Value> operands) {
    const ir::Inst& inst = body_[id];
    Step step{.action = action,
              .op = inst.op,
              .shape = ir::shape_of(module_.types, inst.type),
              .size = layout_.cells(inst.type),
              .target = inst.immediate};
    step.out = places_[id].cell = allocate(step.size);
    set_operands(step, operands);
    return add(step);
}

void Decoder::add_finite_check(InstId id) {
    const ir::Inst& inst = body_[id];
    Step step{.action = Action::CheckFinite,
              .op = inst.op,
              .shape = ir::shape_of(module_.types, inst.type),
              .out = places_[id].cell};
    if (!options_.report_nan || step.shape.kind != ir::TypeKind::Float) return;
    set_operands(step, body_.operands(inst));
    add(step);
    if (inst.op == Op::Call) program_.origins.back().callee = module_.functions[inst.callee()].name;
}

Step& Decoder::add_moves(Action action, List<Move> moves) {
    Step step{.action = action, .first = size32(program_.moves), .count = size32(moves)};
    for (const Move& move : moves) step.cost += move.size / kCellsPerCost;
    program_.moves.insert(program_.moves.end(), moves.begin(), moves.end());
    return add(step);
}

std::vector<Move> Decoder::gather(Cell to, List<Value> values) {
    std::vector<Move> moves;
    for (const Value value : values) {
        const Move move{to, cell_of(value), size_of(value)};
        if (move.to != move.from) moves.push_back(move);
        to += static_cast<Cell>(move.size);
    }
    return moves;
}

void Decoder::decode(InstId id) {
    const ir::Inst& inst = body_[id];
    switch (inst.op) {
        case Op::Nop:
        case Op::Carried:
        case Op::Result: return;
        case Op::Param:
            places_[id].cell = allocate(module_.types[inst.type].has_pointer ? 1 : layout_.cells(inst.type));
            places_[id].pointer = {.kind = Pointer::Kind::Private, .variable_offset = places_[id].cell};
            return;
        case Op::Block:
        case Op::If:
        case Op::Switch:
        case Op::Loop: return open(id);
        case Op::Else:
        case Op::Case: return begin_arm(id);
        case Op::End: return end(id);
        case Op::Break: {
            const Place& construct = places_[inst.construct()];
            add_moves(Action::Break, gather(construct.cell, body_.operands(inst))).construct = construct.construct;
            return;
        }
        case Op::Return:
            add_moves(Action::Break, gather(routine_.result, body_.operands(inst))).construct = routine_.construct;
            return;
        case Op::Continue: return continue_loop(id);
        case Op::Call: return call(id);
        default: return decode_operation(id);
    }
}

void Decoder::open(InstId id) {
    const ir::Inst& inst = body_[id];
    const uint32_t construct = places_[id].construct = program_.constructs++;
    places_[id].cell = allocate(0);
    for (const InstId result : body_.results(id)) places_[result].cell = allocate(size_of(result));

    std::vector<Move> moves;
    if (inst.op == Op::Loop) {
        moves = gather(allocate(0), body_.operands(inst));
        for (const InstId carried : body_.carried(id)) places_[carried].cell = allocate(size_of(carried));
    }
    regions_.push_back({free_cell_, unskipped_.size(), size32(program_.steps) + 1});
    if (inst.op == Op::If) {
        add({.action = Action::If, .a = cell_of(body_.operands(inst)[0]), .construct = construct});
    } else {
        Step& step = add_moves(Action::Enter, moves);
        step.op = inst.op;
        step.construct = construct;
    }
    if (inst.op != Op::Loop) return;
    loop_ = size32(program_.loops);
    program_.loops.push_back({construct, size32(program_.steps) - 1});
}

/// The next step is the marker that ends the innermost region.
void Decoder::close_region() {
    const Region& region = regions_.back();
    for (size_t index = region.unskipped; index < unskipped_.size(); ++index) {
        program_.steps[unskipped_[index]].skip = size32(program_.steps);
    }
    unskipped_.resize(region.unskipped);
    free_cell_ = region.free_cell;
}

void Decoder::begin_arm(InstId id) {
    const ir::Inst& arm = body_[id];
    close_region();
    Step& step = add_operation(arm.op == Op::Else ? Action::Else : Action::Case, id, body_.operands(arm));
    step.construct = places_[arm.construct()].construct;
    step.a = cell_of(body_.operands(arm.construct())[0]);
}

void Decoder::end(InstId id) {
    const InstId opener = body_[id].construct();
    close_region();
    const uint32_t first_step = regions_.back().first_step;
    regions_.pop_back();
    add({.action = body_[opener].op == Op::Loop ? Action::Repeat : Action::End,
         .construct = places_[opener].construct,
         .target = first_step});
    if (body_[opener].op == Op::Loop) loop_ = program_.origins[first_step - 1].loop;
}

void Decoder::continue_loop(InstId id) {
    const InstId loop = body_[id].construct();
    const List<Value> values = body_.operands(id);
    std::vector<Move> moves = gather(values.empty() ? 0 : places_[InstId(loop.index + 1)].cell, values);
    // The new values may be the old ones in another order, so one that an earlier move overwrites is set aside.
    std::vector<Move> set_aside;
    for (Move& move : moves) {
        if (move.from + static_cast<Cell>(move.size) <= moves.front().to || move.from >= move.to) continue;
        set_aside.push_back({allocate(move.size), move.from, move.size});
        move.from = set_aside.back().to;
    }
    if (!set_aside.empty()) add_moves(Action::Copy, set_aside);
    add_moves(Action::Continue, moves).construct = places_[loop].construct;
}

void Decoder::call(InstId id) {
    const Routine& callee = routines_[body_[id].callee()];
    Step& step = add_moves(Action::Call, gather(callee.parameters, body_.operands(id)));
    step.construct = callee.construct;
    step.target = callee.first_step;
    program_.origins.back().callee = module_.functions[body_[id].callee()].name;
    program_.origins.back().is_operation = callee.is_operation;

    const Move result{allocate(size_of(id)), callee.result, size_of(id)};
    places_[id].cell = result.to;
    if (result.size != 0) add_moves(Action::Copy, {&result, 1});
    if (callee.is_operation) add_finite_check(id);
}

}  // namespace umber::interpreter
