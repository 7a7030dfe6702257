// The items of a module.
#include "ir/text.h"
#include "ir/text/parser.h"
#include "ir/text/spelling.h"
#include "ir/text/spirv_declarations.h"
#include "ir/verify/checker.h"

namespace umber::ir {
namespace text {
namespace {

/// The verifier walks the call graph once for each.
constexpr size_t kMaxEntryPoints = 1024;

class ModuleReader {
public:
    explicit ModuleReader(Parser& parser) : parser_(parser), tokens_(parser.tokens), module_(parser.module) {}

    void run() {
        read_header();
        while (tokens_.peek().kind != TokenKind::End) read_item();
        for (const Parser::PendingCall& call : parser_.calls) {
            module_.functions[call.caller].body.insts[call.call].immediate = parser_.functions[call.callee].index;
        }
        if (implied_interfaces_.empty()) return;
        const References references(module_);
        for (const size_t index : implied_interfaces_) {
            module_.entry_points[index].interface = references.interface_of(module_.entry_points[index].function);
        }
    }

private:
    void read_header() {
        const Span first = tokens_.peek().span;
        if (!tokens_.accept("uir")) {
            throw ParseError{codes::kIrVersion, first, format("the file must start with `uir {}`", kVersion)};
        }
        if (const uint32_t version = tokens_.expect_number(); version != kVersion) {
            throw ParseError{codes::kIrVersion, tokens_.since(first),
                             format("this compiler reads version {} of the IR, not {}", kVersion, version)};
        }
    }

    void read_item() {
        if (tokens_.at("struct") || tokens_.at("enum")) return read_struct(tokens_.take().text == "enum");
        if (tokens_.accept("spec")) return read_spec();
        if (tokens_.accept("const")) return read_const();
        if (tokens_.accept("spirv")) return read_spirv();
        if (tokens_.accept("global")) return read_global();
        if (tokens_.accept("fn")) return read_function();
        if (tokens_.accept("entry")) return read_entry_point();
        if (tokens_.accept("also_checked")) return module_.also_checked.push_back(read_function_name());
        tokens_.fail_expecting("an item, such as `fn`, `global` or `entry`");
    }

    FunctionId read_function_name() { return parser_.functions[tokens_.expect(TokenKind::Item, "a function")]; }

    void read_struct(bool is_enum) {
        const Token name = tokens_.expect_name("the type's name");
        const Symbol source = parser_.read_source_name(name);
        std::vector<Field> fields;
        tokens_.expect("{");
        tokens_.read_list("}", [&] {
            const Token field_name = tokens_.expect_name("a field's name");
            tokens_.expect(":");
            Field field{parser_.symbol(field_name.text, field_name.span), parser_.read_type()};
            if (is_enum && !fields.empty()) {
                tokens_.expect("=");
                field.tag = tokens_.expect_number();
            }
            fields.push_back(field);
        });
        const TypeId type =
            is_enum ? module_.types.enumeration(source, fields) : module_.types.structure(source, fields);
        parser_.types.define(name, parser_.admit(type, name.span));
    }

    void read_const() {
        const Token name = tokens_.expect(TokenKind::Constant, "a constant's name, such as `$0`");
        tokens_.expect("=");
        parser_.constants.define(name, parser_.read_constant());
    }

    void read_spirv() {
        const Token name = tokens_.expect(TokenKind::Constant, "a declaration's name, such as `$clock`");
        SpirvDeclaration declaration{.name = parser_.read_source_name(name), .span = name.span};
        tokens_.expect("=");
        read_declaration(tokens_, declaration);
        parser_.declarations.define(name, module_.declarations.push(std::move(declaration)));
    }

    void read_spec() {
        const Token name = tokens_.expect(TokenKind::Constant, "a constant's name, such as `$N`");
        const Symbol source = parser_.read_source_name(name);
        tokens_.expect(":");
        const TypeId type = parser_.read_type();
        tokens_.expect("=");
        const std::optional<Op> op =
            tokens_.peek().kind == TokenKind::Word ? op_named(tokens_.peek().text) : std::nullopt;
        parser_.constants.define(name, op ? read_spec_op(*op, type) : read_spec_default(source, type));
    }

    ConstantId read_spec_default(Symbol name, TypeId type) {
        const Span first = tokens_.peek().span;
        const ConstantId value = parser_.read_constant(type);
        if (!module_.known_bits(value)) {
            throw ParseError{codes::kIrInvalid, tokens_.since(first), "the default must be a plain scalar"};
        }
        tokens_.expect("id");
        return module_.spec(name, read_argument(), value);
    }

    ConstantId read_spec_op(Op op, TypeId type) {
        const Span first = tokens_.take().span;
        std::vector<ConstantId> operands;
        do {
            operands.push_back(parser_.read_constant());
        } while (tokens_.accept(","));
        // The types must be right before anything computes with them.
        parser_.admit(
            module_.constants.intern({.kind = ConstantKind::SpecOp, .op = op, .type = type, .parts = operands}),
            tokens_.since(first));
        if (const ConstantId result = module_.spec_op(op, type, operands)) return result;
        throw ParseError{codes::kIrInvalid, tokens_.since(first), "this faults with the default values"};
    }

    uint32_t read_argument() {
        tokens_.expect("(");
        const uint32_t number = tokens_.expect_number();
        tokens_.expect(")");
        return number;
    }

    void read_global() {
        const Token name = tokens_.expect(TokenKind::Item, "a global's name, such as `@data`");
        Global global{.name = parser_.read_source_name(name), .span = name.span};
        tokens_.expect(":");
        global.type = parser_.read_type();
        global.space = tokens_.expect_one_of<AddressSpace>(kSpaceWords, "an address space, such as `storage`");
        if (global.space == AddressSpace::Uniform) global.layout = Layout::Std140;
        if (global.space == AddressSpace::Storage || global.space == AddressSpace::Push ||
            global.space == AddressSpace::Device)
            global.layout = Layout::Std430;
        while (!tokens_.peek().starts_line && !tokens_.at("=")) read_attribute(global);
        if (tokens_.accept("=")) global.initializer = parser_.read_constant(global.type);
        parser_.globals.define(name, module_.add_global(global));
    }

    void read_attribute(Global& global) {
        if (const auto layout = tokens_.accept_one_of<Layout>(kLayoutWords)) {
            global.layout = *layout;
        } else if (const auto interpolation = tokens_.accept_one_of<Interpolation>(kInterpolationWords)) {
            global.interpolation = *interpolation;
        } else if (const auto sampling = tokens_.accept_one_of<Sampling>(kSamplingWords)) {
            global.sampling = *sampling;
        } else if (const auto bound = tokens_.accept_one_of<DepthBound>(kDepthBoundWords)) {
            global.depth_bound = *bound;
        } else if (tokens_.accept("invariant")) {
            global.is_invariant = true;
        } else if (tokens_.accept("second_source")) {
            global.is_second_source = true;
        } else if (const auto rate = tokens_.accept_one_of<Rate>(kRateWords)) {
            global.rate = *rate;
        } else if (tokens_.accept("arrayed")) {
            global.is_arrayed = true;
        } else if (tokens_.accept("read_only")) {
            global.is_read_only = true;
        } else if (tokens_.accept("only_atomic_writes")) {
            global.has_only_atomic_writes = true;
        } else if (tokens_.accept("aliased")) {
            global.is_aliased = true;
        } else if (tokens_.accept("coherent")) {
            global.is_coherent = true;
        } else if (const auto count = tokens_.accept_one_of<DescriptorCount>(kDescriptorCountWords)) {
            global.descriptors = *count;
        } else if (tokens_.accept("attachment")) {
            global.attachment = read_argument();
        } else if (tokens_.accept("location")) {
            global.location = read_argument();
        } else if (tokens_.accept("bind")) {
            tokens_.expect("(");
            global.set = tokens_.expect_number();
            tokens_.expect(",");
            global.binding = tokens_.expect_number();
            tokens_.expect(")");
        } else if (tokens_.accept("builtin")) {
            tokens_.expect("(");
            global.builtin = tokens_.expect_one_of<Builtin>(kBuiltinWords, "a builtin, such as `global_id`");
            tokens_.expect(")");
        } else {
            tokens_.fail_expecting("an attribute, such as `bind(0, 0)`");
        }
    }

    void read_function() {
        const Token name = tokens_.expect(TokenKind::Item, "a function's name, such as `@main`");
        const FunctionId id = module_.functions.push({.name = parser_.read_source_name(name), .span = name.span});
        parser_.functions.define(name, id);
        parser_.read_function(id);
    }

    template <class Enum>
    void read_mode(std::string_view name, List<std::string_view> words, Enum& value) {
        if (!tokens_.accept(name)) return;
        tokens_.expect("(");
        value = tokens_.expect_one_of<Enum>(words, format("a word such as `{}`", words[1]));
        tokens_.expect(")");
    }

    void read_primitive_modes(PrimitiveModes& modes) {
        for (const auto& [name, count] : kModeCounts) {
            if (tokens_.accept(name)) modes.*count = read_argument();
        }
        read_mode("input", kPrimitiveWords, modes.input);
        read_mode("output", kPrimitiveWords, modes.output);
        read_mode("domain", kDomainWords, modes.domain);
        read_mode("spacing", kSpacingWords, modes.spacing);
        read_mode("winding", kWindingWords, modes.winding);
    }

    void read_entry_point() {
        EntryPoint entry{.stage = tokens_.expect_one_of<Stage>(kStageWords, "a stage, such as `compute`")};
        const Token name = tokens_.expect_name("the entry point's name");
        if (module_.entry_points.size() == kMaxEntryPoints) {
            throw ParseError{codes::kIrLimit, name.span,
                             format("a module has {} entry points at most", kMaxEntryPoints)};
        }
        entry.name = parser_.symbol(name.text, name.span);
        entry.span = name.span;
        tokens_.expect("=");
        entry.function = read_function_name();
        if (has_workgroups(entry.stage)) {
            tokens_.expect("size");
            std::string_view separator = "(";
            for (ConstantId& size : entry.workgroup_size) {
                tokens_.expect(std::exchange(separator, ","));
                size = parser_.read_constant(TypeTable::kU32);
            }
            tokens_.expect(")");
        }
        entry.has_early_tests = tokens_.accept("early_tests");
        read_primitive_modes(entry.primitives);
        if (tokens_.accept("interface")) {
            tokens_.expect("(");
            tokens_.read_list(
                ")", [&] { entry.interface.push_back(parser_.globals[tokens_.expect(TokenKind::Item, "a global")]); });
        } else {
            implied_interfaces_.push_back(module_.entry_points.size());
        }
        module_.entry_points.push_back(std::move(entry));
    }

    Parser& parser_;
    Tokens& tokens_;
    Module& module_;
    std::vector<size_t> implied_interfaces_;  ///< The entry points that list none.
};

/// Instances of a generic struct share its name, which then stands for none of them.
void define_types_by_name(Parser& parser) {
    const Module& module = parser.module;
    WordMap<TypeId> meanings;
    for (const TypeId id : IdRange<TypeId>(0, module.types.size())) {
        const Symbol name = module.types[id].name;
        const bool is_repeat = meanings.find(name.index) != nullptr;
        if (name) meanings[name.index] = is_repeat ? TypeId() : id;
    }
    for (const auto& [name, id] : meanings) {
        if (id) parser.types.define({.text = module.names.text(module.types[id].name)}, id);
    }
}

}  // namespace

Symbol Parser::symbol(std::string_view text, Span span) {
    if (text.find('\0') != std::string_view::npos) throw ParseError{codes::kIrSyntax, span, "a name cannot hold a NUL"};
    return text.empty() ? Symbol() : module.names.intern(text);
}

Symbol Parser::read_source_name(const Token& name) {
    if (!tokens.accept("as")) return symbol(source_name(name.text), name.span);
    const Token source = tokens.expect(TokenKind::String, "a name in quotes");
    return symbol(source.text, source.span);
}

}  // namespace text

std::optional<Module> parse(const SourceFile& file, Diagnostics& diagnostics) {
    try {
        text::Parser parser(file);
        text::ModuleReader(parser).run();
        const std::optional<Violation> violation = verify(parser.module, Form::AnyPointers);
        if (!violation) return std::move(parser.module);
        diagnostics.report(codes::kIrInvalid, violation->span, violation->message);
    } catch (const text::ParseError& error) {
        diagnostics.report(error.code, error.span, error.message);
    }
    return std::nullopt;
}

TypeId parse_type(const SourceFile& file, Module& module, Diagnostics& diagnostics) {
    std::optional<text::Parser> parser;
    TypeId type;
    try {
        std::swap(parser.emplace(file).module, module);
        text::define_types_by_name(*parser);
        const TypeId found = parser->read_type();
        parser->tokens.expect(text::TokenKind::End, "the end of the type");
        type = found;
    } catch (const text::ParseError& error) {
        diagnostics.report(error.code, error.span, error.message);
    }
    if (parser) std::swap(parser->module, module);
    return type;
}

}  // namespace umber::ir
