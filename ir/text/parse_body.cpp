// Reads a function straight into its flat body. Open constructs are kept on a stack, so they can nest without limit.
#include "ir/memory_order.h"
#include "ir/support/small_vector.h"
#include "ir/text/parser.h"
#include "ir/text/spelling.h"

namespace umber::ir::text {
namespace {

struct Definition {
    Token name;
    TypeId type;
};

class BodyReader {
public:
    BodyReader(Parser& parser, FunctionId id)
        : parser_(parser),
          tokens_(parser.tokens),
          id_(id),
          function_(parser.module.functions[id]),
          body_(function_.body) {}

    void run() {
        read_signature();
        tokens_.expect("{");
        while (!open_.empty() || !tokens_.at("}")) {
            if (tokens_.at("}")) {
                close_region(tokens_.take().span);
            } else {
                read_instruction();
            }
        }
        const Span brace = tokens_.take().span;
        if (!is_terminated()) append({.op = has_dead_end_ ? Op::Unreachable : Op::Return}, {}, brace);
    }

private:
    struct Construct {
        InstId opener;
        InstId last_arm;
        std::string_view label;
        size_t outer_name_count = 0;
        std::vector<Definition> results;
        bool has_last_arm = false;
        bool has_break = false;
    };

    InstId append(Inst inst, List<Value> operands, Span span) {
        inst.first_operand = size32(body_.operand_pool);
        inst.operand_count = size32(operands);
        body_.operand_pool.append(operands);
        body_.spans.push(span);
        has_dead_end_ = false;
        return body_.insts.push(inst);
    }

    bool is_terminated() const {
        return !body_.insts.empty() && has(body_[InstId(body_.insts.size() - 1)].op, kTerminator);
    }

    Definition read_definition() {
        const Token name = tokens_.expect(TokenKind::Local, "a value's name, such as `%x`");
        tokens_.expect(":");
        return {name, parser_.read_type()};
    }

    void define(const Token& name, InstId id) {
        values_.define(name, id);
        names_.push_back(name.text);
    }

    Symbol name_of(const Definition& definition) {
        return parser_.symbol(source_name(definition.name.text), definition.name.span);
    }

    /// Appends a `Param`, a `Carried` or a `Result`.
    void append_named(Op op, const Definition& definition) {
        const Inst inst{.op = op, .type = definition.type, .immediate = name_of(definition).index};
        define(definition.name, append(inst, {}, definition.name.span));
    }

    void read_signature() {
        tokens_.expect("(");
        tokens_.read_list(")", [&] {
            const Definition param = read_definition();
            function_.params.push_back(param.type);
            append_named(Op::Param, param);
        });
        if (tokens_.accept("->")) function_.result = parser_.read_type();
        function_.inlining = tokens_.accept_one_of<Inlining>(kInliningWords).value_or(Inlining::ByCost);
        function_.lints.allows_barrier = tokens_.accept("allow_divergent_barrier");
        function_.lints.allows_derivative = tokens_.accept("allow_divergent_derivative");
        function_.lints.denies_derivative = tokens_.accept("deny_divergent_derivative");
    }

    Value read_operand() {
        if (tokens_.peek().kind == TokenKind::Local) return values_[tokens_.take()];
        if (tokens_.peek().kind == TokenKind::Item) return parser_.globals[tokens_.take()];
        return parser_.read_constant();
    }

    bool is_at_line_end() const { return tokens_.peek().starts_line || tokens_.at("}"); }

    void read_instruction() {
        std::vector<Definition> results;
        if (tokens_.peek().kind == TokenKind::Local) {
            do {
                results.push_back(read_definition());
            } while (tokens_.accept(","));
            tokens_.expect("=");
        }
        const Token word = tokens_.expect(TokenKind::Word, "an instruction");
        const std::optional<Op> op = op_named(word.text);
        if (!op || (*op < Op::Break && !has(*op, kOpener))) {
            throw ParseError{codes::kIrUnknownName, word.span, format("there is no instruction `{}`", word.text)};
        }
        if (has(*op, kOpener)) return open(*op, word.span, std::move(results));
        if (results.size() > 1) {
            throw ParseError{codes::kIrSyntax, results[1].name.span, "only a construct can have several results"};
        }
        read_operation(*op, word.span, results.empty() ? nullptr : results.data());
        if (!is_at_line_end()) tokens_.fail_expecting("the end of the line");
    }

    void read_operation(Op op, Span first, const Definition* result) {
        Inst inst{.op = op, .type = result != nullptr ? result->type : TypeTable::kVoid};
        if (op >= Op::Call && !is_at_line_end() && tokens_.accept("precise")) inst.flags = kPrecise;
        if (op == Op::Load && tokens_.accept("settled")) inst.flags |= kSettled;
        if (!switch_word(op).empty() && tokens_.accept(switch_word(op))) inst.immediate = 1;
        if (is_declared(op)) inst.immediate = parser_.read_declaration_name().index;
        if (op == Op::ImageAtomic) inst.immediate = static_cast<uint32_t>(read_atomic());
        if (has_memory_order(op)) inst.immediate = read_order().immediate();
        if (op == Op::Variable && result != nullptr) inst.immediate = name_of(*result).index;
        if (op == Op::Break || op == Op::Continue) {
            Construct& target = open_[labels_[tokens_.expect(TokenKind::Label, "a label, such as `^0`")]];
            target.has_break |= op == Op::Break;
            inst.immediate = target.opener.index;
        }
        if (op == Op::Call) {
            parser_.calls.push_back({id_, InstId(body_.insts.size()), tokens_.expect(TokenKind::Item, "a function")});
        }
        const SmallVector<Value> operands = read_operands(op);
        read_immediate(inst);
        const InstId id = append(inst, operands, tokens_.since(first));
        if (result != nullptr) define(result->name, id);
    }

    Op read_atomic() {
        const std::optional<Op> op = op_named(tokens_.peek().text);
        if (!op || !is_memory_atomic(*op)) tokens_.fail_expecting("an atomic operation, such as `atomic_add`");
        tokens_.take();
        return *op;
    }

    MemoryOrder read_order() {
        MemoryOrder order;
        order.acquires = tokens_.accept("acquire");
        order.releases = tokens_.accept("release");
        order.scope = tokens_.accept_one_of<MemoryScope>(kMemoryScopeWords).value_or(MemoryScope::Device);
        return order;
    }

    static bool has_message(Op op) { return op == Op::Assert || op == Op::Print; }

    /// Stops before a message, and before the comma of any other immediate.
    SmallVector<Value> read_operands(Op op) {
        size_t most = SIZE_MAX;
        if (op == Op::FieldPointer || op == Op::Extract) most = 1;
        if (op == Op::Insert || op == Op::Shuffle) most = 2;
        SmallVector<Value> operands;
        if (op == Op::Call || is_declared(op) ? !tokens_.accept(",") : is_at_line_end()) return operands;
        do {
            if (has_message(op) && tokens_.peek().kind == TokenKind::String) break;
            operands.push_back(read_operand());
        } while (operands.size() < most && tokens_.accept(","));
        return operands;
    }

    uint32_t read_next_number() {
        tokens_.expect(",");
        return tokens_.expect_number();
    }

    void read_immediate(Inst& inst) {
        if (inst.op == Op::FieldPointer || inst.op == Op::Extract || inst.op == Op::Insert) {
            inst.immediate = read_next_number();
        } else if (inst.op == Op::Shuffle) {
            // Lane 15 never exists, so the verifier reports whatever would not fit.
            for (uint32_t lane = 0; lane < parser_.module.types.lanes(inst.type); ++lane) {
                inst.immediate |= shuffle_bits(lane, std::min(read_next_number(), 15U));
            }
        } else if (has_message(inst.op)) {
            inst.immediate = Symbol::kNone;
            if (tokens_.peek().kind != TokenKind::String) return;
            inst.immediate = parser_.module.names.intern(tokens_.take().text).index;
        }
    }

    void open(Op op, Span first, std::vector<Definition> results) {
        Inst inst{.op = op};
        if (op == Op::Loop && tokens_.accept("unroll")) inst.flags = kUnroll;
        Construct construct{.outer_name_count = names_.size(), .results = std::move(results)};
        if (tokens_.peek().kind == TokenKind::Label) {
            construct.label = tokens_.peek().text;
            labels_.define(tokens_.take(), open_.size());
        }
        SmallVector<Value> operands;
        std::vector<Definition> carried;
        if (op == Op::If || op == Op::Switch) operands.push_back(read_operand());
        if (op == Op::Loop && tokens_.accept("(")) {
            tokens_.read_list(")", [&] {
                carried.push_back(read_definition());
                tokens_.expect("=");
                operands.push_back(read_operand());
            });
        }
        construct.opener = construct.last_arm = append(inst, operands, tokens_.since(first));
        open_.push_back(std::move(construct));
        for (const Definition& definition : carried) append_named(Op::Carried, definition);
        tokens_.expect("{");
        if (op == Op::Switch) read_next_case();
    }

    void begin_arm(Op op, List<Value> values, Span span) {
        Construct& construct = open_.back();
        const InstId arm = append({.op = op, .immediate = construct.opener.index}, values, span);
        body_.insts[std::exchange(construct.last_arm, arm)].next_arm = arm;
        construct.has_last_arm = values.empty();
    }

    void end_arm(Span brace) {
        Construct& construct = open_.back();
        if (has_dead_end_) append({.op = Op::Unreachable}, {}, brace);
        if (!is_terminated()) {
            append({.op = Op::Break, .immediate = construct.opener.index}, {}, brace);
            construct.has_break = true;
        }
        for (; names_.size() > construct.outer_name_count; names_.pop_back()) values_.forget(names_.back());
    }

    void close_region(Span brace) {
        end_arm(brace);
        const Op op = body_[open_.back().opener].op;
        if (op == Op::Switch) return read_next_case();
        if (op != Op::If || open_.back().has_last_arm || !tokens_.at("else")) return close_construct(brace);
        begin_arm(Op::Else, {}, tokens_.take().span);
        tokens_.expect("{");
    }

    void read_next_case() {
        const Span first = tokens_.peek().span;
        if (tokens_.accept("}")) return close_construct(first);
        if (open_.back().has_last_arm) tokens_.fail_expecting("`}` after the default");
        SmallVector<Value> values;
        if (!tokens_.accept("default")) {
            if (!tokens_.accept("case")) tokens_.fail_expecting("`case`, `default` or `}`");
            const TypeId selector = parser_.module.type_of(body_, body_.operands(open_.back().opener)[0]);
            do {
                values.push_back(parser_.read_constant(selector));
            } while (tokens_.accept(","));
        }
        begin_arm(Op::Case, values, tokens_.since(first));
        tokens_.expect("{");
    }

    void close_construct(Span brace) {
        const InstId opener = open_.back().opener;
        const Op op = body_[opener].op;
        const bool has_arms = op == Op::If || op == Op::Switch;
        if (has_arms && !open_.back().has_last_arm) {
            begin_arm(op == Op::If ? Op::Else : Op::Case, {}, brace);
            end_arm(brace);
        }
        const Construct construct = std::move(open_.back());
        open_.pop_back();
        labels_.forget(construct.label);
        const InstId end = append({.op = Op::End, .immediate = opener.index}, {}, brace);
        body_.insts[opener].immediate = end.index;
        if (has_arms) body_.insts[construct.last_arm].next_arm = end;
        for (const Definition& result : construct.results) append_named(Op::Result, result);
        has_dead_end_ = !construct.has_break;
    }

    Parser& parser_;
    Tokens& tokens_;
    const FunctionId id_;
    Function& function_;
    Body& body_;
    std::vector<Construct> open_;
    Scope<InstId> values_{"value"};
    Scope<size_t> labels_{"label"};        ///< Places in `open_`.
    std::vector<std::string_view> names_;  ///< Of the values in scope, in order.
    bool has_dead_end_ = false;            ///< Whether the last thing read is a construct that nothing breaks from.
};

}  // namespace

void Parser::read_function(FunctionId id) { BodyReader(*this, id).run(); }

}  // namespace umber::ir::text
