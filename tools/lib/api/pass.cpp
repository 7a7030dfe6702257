// pass.h, over the editor.
#include <umber/pass.h>

#include <algorithm>

#include "ir/text.h"
#include "tools/lib/api/handles.h"
#include "tools/lib/call_host.h"
#include "tools/lib/editor/ir_editor.h"

struct UmberIr {
    umber::IrEditor& editor;
    /// The pass runs on the host's stack, which reading or printing a deep type would overflow.
    umber::LargeStacks stacks;
    umber::Interner texts;
    std::exception_ptr breakdown;

    const char* keep(std::string_view text) { return texts.text(texts.intern(std::string(text) + '\0')).data(); }
};

namespace umber::api {
namespace {

// Handles are ids plus one, so that none is 0.
NodeId node_of(UmberIrValue value) { return NodeId(value - 1); }
ir::TypeId type_id(UmberIrType type) { return ir::TypeId(type - 1); }
template <class Tag>
uint32_t handle_of(Id<Tag> id) {
    return id.index + 1;
}
template <class IdType>
IdType id_at(size_t index) {
    return IdType(static_cast<uint32_t>(std::min<size_t>(index, UINT32_MAX)));
}

void require_argument(bool is_there, std::string_view what) {
    if (!is_there) throw ir::Violation{{}, format("{} is null", what)};
}

/// Gives what `work` does, or `fallback` after noting what it threw.
template <class T, class Work>
T ask(UmberIr* ir, T fallback, const Work& work) noexcept {
    if (ir == nullptr) return fallback;
    try {
        return work(ir->editor);
    } catch (ir::Violation& violation) {
        ir->editor.fail(std::move(violation));
    } catch (...) {
        ir->breakdown = std::current_exception();
    }
    return fallback;
}

/// For work that may read or print a type.
template <class T, class Work>
T ask_on_large_stack(UmberIr* ir, T fallback, const Work& work) noexcept {
    return ask(ir, fallback, [&](IrEditor& editor) {
        T answer = fallback;
        ir->stacks.run([&] { answer = work(editor); });
        return answer;
    });
}

UmberIrValue insert_by(NodeId (IrEditor::*insert)(NodeId, const IrEditor::Operation&), UmberIr* ir,
                       UmberIrValue instruction, const char* op, UmberIrType type, const UmberIrValue* operands,
                       size_t count, uint32_t immediate) {
    return ask_on_large_stack(ir, 0U, [&](IrEditor& editor) {
        require_argument(op != nullptr, "the op");
        require_argument(operands != nullptr || count == 0, "the list of operands");
        std::vector<NodeId> nodes(count);
        for (size_t index = 0; index < count; ++index) nodes[index] = node_of(operands[index]);
        return handle_of((editor.*insert)(node_of(instruction), {op, type_id(type), nodes, immediate}));
    });
}

void run_pass(UmberPass pass, void* user, const std::string& name, IrEditor& editor) {
    UmberIr ir{editor};
    uint32_t status = UMBER_SUCCESS;
    call_host(format("the pass `{}`", name), [&] { status = number_in(pass(user, &ir)); });
    if (ir.breakdown) std::rethrow_exception(ir.breakdown);
    if (status != UMBER_SUCCESS) editor.fail({{}, format("it returned the status {}", status)}, Status::CallbackFailed);
}

}  // namespace
}  // namespace umber::api

using umber::IrEditor;
namespace api = umber::api;

UmberStatus umber_options_add_pass(UmberOptions* options, UmberPassPoint point, const char* name, UmberPass pass,
                                   void* user) {
    const uint32_t number = api::number_in(point);
    if (options == nullptr || number > UMBER_PASS_AFTER_OPTIMIZATION || name == nullptr || pass == nullptr) {
        return UMBER_ERROR_INVALID_ARGUMENT;
    }
    return api::guarded([&] {
        const auto run = [pass, user, own = std::string(name)](IrEditor& editor) {
            api::run_pass(pass, user, own, editor);
        };
        options->options.custom_passes.push_back({static_cast<umber::PassPoint>(number), name, run});
        return UMBER_SUCCESS;
    });
}

size_t umber_ir_function_count(UmberIr* ir) { return ir != nullptr ? ir->editor.module().functions.size() : 0; }

const char* umber_ir_function_name(UmberIr* ir, size_t function) {
    return api::ask(ir, "", [&](IrEditor& editor) {
        return ir->keep(editor.module().names.text(editor.function(api::id_at<umber::ir::FunctionId>(function)).name));
    });
}

bool umber_ir_function_is_entry_point(UmberIr* ir, size_t function) {
    return api::ask(ir, false, [&](IrEditor& editor) {
        const auto id = api::id_at<umber::ir::FunctionId>(function);
        editor.function(id);
        return std::ranges::count(editor.module().entry_points, id, &umber::ir::EntryPoint::function) != 0;
    });
}

UmberIrValue umber_ir_first(UmberIr* ir, size_t function) {
    return api::ask(ir, 0U, [&](IrEditor& editor) {
        return api::handle_of(editor.first(api::id_at<umber::ir::FunctionId>(function)));
    });
}

UmberIrValue umber_ir_next(UmberIr* ir, UmberIrValue instruction) {
    return api::ask(ir, 0U, [&](IrEditor& editor) { return api::handle_of(editor.next(api::node_of(instruction))); });
}

size_t umber_ir_global_count(UmberIr* ir) { return ir != nullptr ? ir->editor.module().globals.size() : 0; }

UmberIrValue umber_ir_global(UmberIr* ir, size_t index) {
    return api::ask(ir, 0U, [&](IrEditor& editor) {
        return api::handle_of(editor.global(api::id_at<umber::ir::GlobalId>(index)));
    });
}

const char* umber_ir_op(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, "", [&](IrEditor& editor) { return ir->keep(editor.op_name(api::node_of(value))); });
}

UmberIrType umber_ir_type_of(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, 0U, [&](IrEditor& editor) { return api::handle_of(editor.type_of(api::node_of(value))); });
}

size_t umber_ir_operand_count(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, size_t{0}, [&](IrEditor& editor) { return editor.operands(api::node_of(value)).size(); });
}

UmberIrValue umber_ir_operand(UmberIr* ir, UmberIrValue value, size_t index) {
    return api::ask(ir, 0U,
                    [&](IrEditor& editor) { return api::handle_of(editor.operand(api::node_of(value), index)); });
}

uint32_t umber_ir_immediate(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, 0U, [&](IrEditor& editor) { return editor.immediate(api::node_of(value)); });
}

UmberIrValue umber_ir_construct(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, 0U, [&](IrEditor& editor) { return api::handle_of(editor.construct(api::node_of(value))); });
}

const char* umber_ir_name(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, "", [&](IrEditor& editor) { return ir->keep(editor.name(api::node_of(value))); });
}

bool umber_ir_constant_bits(UmberIr* ir, UmberIrValue value, uint64_t* bits) {
    return api::ask(ir, false, [&](IrEditor& editor) {
        const std::optional<uint64_t> known = editor.constant_bits(api::node_of(value));
        if (known && bits != nullptr) *bits = *known;
        return known.has_value();
    });
}

UmberPlace umber_ir_place(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, UmberPlace{.path = ""}, [&](IrEditor& editor) {
        const umber::Place place = editor.place(api::node_of(value));
        return UmberPlace{ir->keep(place.path), place.line, place.column, place.end_line, place.end_column};
    });
}

bool umber_ir_is_in_library(UmberIr* ir, UmberIrValue value) {
    return api::ask(ir, false, [&](IrEditor& editor) { return editor.is_in_library(api::node_of(value)); });
}

const char* umber_ir_type_name(UmberIr* ir, UmberIrType type) {
    return api::ask_on_large_stack(ir, "", [&](IrEditor& editor) {
        const bool is_void = editor.type(api::type_id(type)).kind == umber::ir::TypeKind::Void;
        return ir->keep(is_void ? "void" : umber::ir::print(editor.module(), api::type_id(type)));
    });
}

UmberIrType umber_ir_type(UmberIr* ir, const char* name) {
    return api::ask_on_large_stack(ir, 0U, [&](IrEditor& editor) {
        api::require_argument(name != nullptr, "the type's name");
        return api::handle_of(editor.parse_type(name));
    });
}

const char* umber_ir_text(UmberIr* ir) {
    return api::ask_on_large_stack(ir, "",
                                   [&](IrEditor& editor) { return ir->keep(umber::ir::print(editor.module())); });
}

UmberIrValue umber_ir_constant(UmberIr* ir, UmberIrType type, uint64_t bits) {
    return api::ask_on_large_stack(
        ir, 0U, [&](IrEditor& editor) { return api::handle_of(editor.constant(api::type_id(type), bits)); });
}

UmberIrValue umber_ir_add_buffer(UmberIr* ir, const char* name, UmberIrType contents, uint32_t set, uint32_t binding) {
    return api::ask(ir, 0U, [&](IrEditor& editor) {
        api::require_argument(name != nullptr, "the buffer's name");
        return api::handle_of(editor.add_buffer(name, api::type_id(contents), set, binding));
    });
}

UmberIrValue umber_ir_insert_before(UmberIr* ir, UmberIrValue instruction, const char* op, UmberIrType type,
                                    const UmberIrValue* operands, size_t operand_count, uint32_t immediate) {
    return api::insert_by(&IrEditor::insert_before, ir, instruction, op, type, operands, operand_count, immediate);
}

UmberIrValue umber_ir_insert_after(UmberIr* ir, UmberIrValue instruction, const char* op, UmberIrType type,
                                   const UmberIrValue* operands, size_t operand_count, uint32_t immediate) {
    return api::insert_by(&IrEditor::insert_after, ir, instruction, op, type, operands, operand_count, immediate);
}

bool umber_ir_set_operand(UmberIr* ir, UmberIrValue instruction, size_t index, UmberIrValue value) {
    return api::ask(ir, false, [&](IrEditor& editor) {
        editor.set_operand(api::node_of(instruction), index, api::node_of(value));
        return true;
    });
}

bool umber_ir_replace_uses(UmberIr* ir, UmberIrValue value, UmberIrValue replacement) {
    return api::ask_on_large_stack(ir, false, [&](IrEditor& editor) {
        editor.replace_uses(api::node_of(value), api::node_of(replacement));
        return true;
    });
}

bool umber_ir_remove(UmberIr* ir, UmberIrValue instruction) {
    return api::ask(ir, false, [&](IrEditor& editor) {
        editor.remove(api::node_of(instruction));
        return true;
    });
}

void umber_ir_fail(UmberIr* ir, UmberIrValue value, const char* message) {
    api::ask(ir, false, [&](IrEditor& editor) {
        api::require_argument(message != nullptr, "the message");
        editor.fail({value != 0 ? editor.span(api::node_of(value)) : umber::Span(), message},
                    umber::Status::CallbackFailed);
        return true;
    });
}
