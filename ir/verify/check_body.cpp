// The rules of structure and scope in `function.h`, and those of the resolved form in `module.h`.
#include "ir/verify/checker.h"

namespace umber::ir {
namespace {

class BodyChecker {
public:
    BodyChecker(Checker& checker, const Function& function)
        : checker_(checker),
          module_(checker.module),
          function_(function),
          body_(function.body),
          facts_(function.body.insts.size()) {}

    void run() {
        checker_.span = function_.span;
        require(body_.spans.size() == body_.insts.size(), "each instruction needs a span");
        for (const TypeId type : function_.params) checker_.checked(type);
        checker_.checked(function_.result);
        for (const InstId id : body_.insts.ids()) check_form(id);
        for (const InstId id : body_.insts.ids()) check_instruction(id);
        require(open_.empty(), "a construct has no end");
        require(is_terminated_, "the function does not end in a terminator");
    }

private:
    struct Construct {
        InstId opener;
        InstId last_arm;
        size_t outer_value_count;
        bool has_last_arm = false;
        bool has_break = false;
    };

    struct Facts {
        bool is_visible = false;
        uint32_t depth = UINT32_MAX;  ///< An opener's place in `open_`, while it is open.
    };

    void require(bool condition, std::string_view rule) const { checker_.require(condition, rule); }
    TypeId type_of(Value value) const { return module_.type_of(body_, value); }
    Op op_at(uint32_t index) const { return index < body_.insts.size() ? body_[InstId(index)].op : Op::Nop; }
    void point_at(InstId id) { checker_.span = body_.spans[id] ? body_.spans[id] : function_.span; }

    /// What must hold before any instruction can look at another.
    void check_form(InstId id) {
        point_at(id);
        const Inst& inst = body_[id];
        require(uint64_t{inst.first_operand} + inst.operand_count <= body_.operand_pool.size(),
                "the operands lie outside the pool");
        const Type& type = checker_.checked(inst.type);
        require(inst.type == TypeTable::kVoid || is_value_type(type), "a value's type must have a size");
        if (inst.op >= Op::Call) return;
        const bool is_value = inst.op == Op::Param || inst.op == Op::Carried || inst.op == Op::Result;
        if (is_value != (inst.type != TypeTable::kVoid)) {
            checker_.fail("`{}` gives {} value", info(inst.op).text, is_value ? "a" : "no");
        }
    }

    void check_instruction(InstId id) {
        point_at(id);
        const Inst& inst = body_[id];
        require((inst.op == Op::Param) == (id.index < function_.params.size()),
                "the parameters come first, all of them");
        if (inst.op == Op::Nop) return;
        const bool ends_region = inst.op == Op::End || has(inst.op, kArm);
        require(ends_region == is_terminated_,
                ends_region ? "this region does not end in a terminator" : "nothing can follow a terminator");
        require(!std::exchange(expects_unreachable_, false) || inst.op == Op::Unreachable,
                "a construct that nothing breaks from is followed by `unreachable`");
        is_terminated_ = has(inst.op, kTerminator);

        for (const Value operand : body_.operands(inst)) check_operand(operand);
        if (inst.op < Op::Call) {
            check_structure(id, inst);
        } else {
            check_operation(checker_, body_, inst);
        }
        if (checker_.form == Form::Resolved) check_resolved(inst);
        if (inst.type != TypeTable::kVoid) {
            facts_[id].is_visible = true;
            visible_.push_back(id);
        }
    }

    void check_operand(Value operand) const {
        if (const InstId inst = operand.inst()) {
            require(inst.index < facts_.size() && facts_[inst].is_visible, "an operand is not a value in scope");
        } else if (const ConstantId constant = operand.constant()) {
            checker_.checked(constant);
        } else {
            require(operand.global().index < module_.globals.size(), "an operand is missing");
        }
    }

    void check_structure(InstId id, const Inst& inst) {
        const List<Value> operands = body_.operands(inst);
        switch (inst.op) {
            case Op::If:
            case Op::Switch:
            case Op::Loop: return open(id, inst);
            case Op::Case: return begin_arm(id, inst);
            case Op::Break:
            case Op::Continue: return check_exit(inst);
            case Op::Return:
                require(operands.size() <= 1, "a function returns one value at most");
                return checker_.require_type(operands.empty() ? TypeTable::kVoid : type_of(operands[0]),
                                             function_.result, "the returned value");
            default: break;
        }
        if (!operands.empty()) checker_.fail("`{}` takes no operands", info(inst.op).text);
        switch (inst.op) {
            case Op::Param: return checker_.require_type(inst.type, function_.params[id.index], "the parameter");
            case Op::Block: return open(id, inst);
            case Op::Else: return begin_arm(id, inst);
            case Op::End: return close(id, inst);
            case Op::Carried: return require(id.index < end_of_carried_, "a carried value follows its loop");
            case Op::Result: return require(id.index < end_of_results_, "a result follows the end of its construct");
            default: return;
        }
    }

    void open(InstId id, const Inst& inst) {
        const List<Value> operands = body_.operands(inst);
        require(inst.end() > id && op_at(inst.end().index) == Op::End, "a construct must name its end");
        if (inst.op == Op::If) {
            require(operands.size() == 1, "`if` takes one condition");
            checker_.require_type(type_of(operands[0]), TypeTable::kBool, "the condition");
        } else if (inst.op == Op::Switch) {
            require(operands.size() == 1 && module_.types[type_of(operands[0])].is_integer(),
                    "`switch` takes an integer");
            is_terminated_ = true;
        } else if (inst.op == Op::Loop) {
            for (const InstId carried : body_.carried(id)) {
                require(op_at(carried.index) == Op::Carried, "a loop has a carried value for each initial one");
            }
            check_passed(operands, body_.carried(id));
            end_of_carried_ = id.index + 1 + inst.operand_count;
        }
        facts_[id].depth = size32(open_);
        open_.push_back({id, id, visible_.size()});
    }

    /// Leaves the innermost region, at the marker that follows it.
    Construct& leave_region(InstId id, const Inst& marker) {
        require(!open_.empty() && marker.construct() == open_.back().opener,
                "this marker must name the innermost construct");
        Construct& construct = open_.back();
        const Op op = body_[construct.opener].op;
        if (op == Op::If || op == Op::Switch) {
            require(body_[construct.last_arm].next_arm == id, "each arm must name the next");
            require(construct.has_last_arm == (marker.op == Op::End),
                    "an `else` or a default comes last, and only there");
        }
        for (; visible_.size() > construct.outer_value_count; visible_.pop_back()) {
            facts_[visible_.back()].is_visible = false;
        }
        return construct;
    }

    void begin_arm(InstId id, const Inst& inst) {
        Construct& construct = leave_region(id, inst);
        const Inst& opener = body_[construct.opener];
        require(opener.op == (inst.op == Op::Else ? Op::If : Op::Switch),
                "this arm belongs to another kind of construct");
        construct.last_arm = id;
        construct.has_last_arm = inst.operand_count == 0;
        for (const Value value : body_.operands(inst)) {
            require(module_.known_bits(value).has_value(), "a case's values are plain constants");
            checker_.require_type(type_of(value), type_of(body_.operands(opener)[0]), "a case's value");
            require(!std::exchange(cases_[pair_key(construct.opener.index, value.bits())], true),
                    "this value has a case already");
        }
    }

    void close(InstId id, const Inst& inst) {
        const Construct construct = leave_region(id, inst);
        require(body_[construct.opener].end() == id, "a construct must name its end");
        open_.pop_back();
        facts_[construct.opener].depth = UINT32_MAX;
        end_of_results_ = body_.results(construct.opener).end().index;
        expects_unreachable_ = !construct.has_break;
        point_at(construct.opener);
        require(construct.has_break || end_of_results_ == id.index + 1,
                "a construct that nothing breaks from has no results");
    }

    void check_exit(const Inst& inst) {
        const InstId target = inst.construct();
        require(target.index < facts_.size() && facts_[target].depth < open_.size(),
                "the target must enclose this exit");
        if (inst.op == Op::Break) {
            open_[facts_[target].depth].has_break = true;
            return check_passed(body_.operands(inst), body_.results(target));
        }
        require(body_[target].op == Op::Loop, "only a loop can be continued");
        check_passed(body_.operands(inst), body_.carried(target));
    }

    void check_passed(List<Value> values, IdRange<InstId> receivers) const {
        const uint32_t count = receivers.end().index - receivers.begin().index;
        if (values.size() != count) checker_.fail("this should pass {} value(s), but passes {}", count, values.size());
        size_t index = 0;
        for (const InstId receiver : receivers) {
            checker_.require_type(type_of(values[index++]), body_[receiver].type, "a passed value");
        }
    }

    void check_resolved(const Inst& inst) const {
        const Type& type = module_.types[inst.type];
        const bool is_chain = inst.op == Op::Param || inst.op == Op::Variable || inst.op == Op::FieldPointer ||
                              inst.op == Op::ElementPointer || inst.op == Op::AtAddress;
        if (type.has_pointer || inst.op == Op::Aliased) {
            require(is_chain && type.kind == TypeKind::Pointer && !module_.types[type.element].has_pointer,
                    "a resolved module holds pointers only in chains from a variable, a global or a parameter");
        }
        if (inst.op == Op::Param && type.has_pointer) {
            require(is_value_type(module_.types[type.element]), "a resolved pointer parameter leads to a variable");
        }
        WordMap<bool> passed;
        for (const Value operand : body_.operands(inst)) {
            if (!module_.types[type_of(operand)].has_pointer) continue;
            require(inst.op >= Op::Call && !operand.constant(), "a resolved module cannot use a pointer here");
            if (inst.op != Op::Call) continue;
            const Op source = operand.inst() ? body_[operand.inst()].op : Op::Nop;
            require(source == Op::Variable || source == Op::Param, "a resolved pointer argument is a whole variable");
            require(!std::exchange(passed[operand.bits()], true), "a resolved call passes each pointer once");
        }
    }

    Checker& checker_;
    const Module& module_;
    const Function& function_;
    const Body& body_;
    IdVector<InstId, Facts> facts_;
    std::vector<InstId> visible_;
    std::vector<Construct> open_;
    WordMap<bool> cases_;  ///< By switch and value.
    uint32_t end_of_carried_ = 0;
    uint32_t end_of_results_ = 0;
    bool is_terminated_ = false;
    bool expects_unreachable_ = false;
};

}  // namespace

void check_body(Checker& checker, const Function& function) { BodyChecker(checker, function).run(); }

}  // namespace umber::ir
