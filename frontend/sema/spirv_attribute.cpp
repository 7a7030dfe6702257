#include "frontend/sema/spirv_attribute.h"

#include <algorithm>

#include "frontend/sema/constants.h"
#include "frontend/sema/names.h"
#include "frontend/sema/signatures.h"
#include "frontend/sema/suggest.h"
#include "ir/spirv_names.h"

namespace umber::sema {
namespace {

using ir::SpirvNames;

/// How a setting is written: `word`, `word = value` or `word(a, b)`.
enum class Form : uint8_t { Flag, Value, List };
struct Setting {
    std::string_view word;
    Form form;
    bool may_repeat = false;
};
constexpr Setting kSettings[] = {{"op", Form::Value},
                                 {"set", Form::Value},
                                 {"builtin", Form::Value},
                                 {"operands", Form::List},
                                 {"mode", Form::Value, true},
                                 {"capability", Form::Value, true},
                                 {"extension", Form::Value, true},
                                 {"vulkan_extension", Form::Value, true},
                                 {"feature", Form::Value, true},
                                 {"vulkan", Form::Value},
                                 {"core", Form::Value},
                                 {"stages", Form::List},
                                 {"pure", Form::Flag},
                                 {"reads", Form::Flag},
                                 {"convergent", Form::Flag},
                                 {"uniform", Form::Flag}};

class SpirvAttributeReader {
public:
    SpirvAttributeReader(Program& program, Def* def)
        : program_(program),
          def_(def),
          attribute_(*find_attribute(def->attributes, sym::kSpirv)),
          declaration_(result_.declaration) {}

    std::optional<SpirvAttribute> run() {
        declaration_.span = attribute_.span;
        declaration_.is_library = def_->is_library;
        try {
            for (const ast::Expr* argument : attribute_.arguments) read_setting(*argument);
            def_->is(DefKind::Function) ? finish_function() : finish_type();
        } catch (const Reported&) {
            return std::nullopt;
        }
        return std::move(result_);
    }

private:
    using Kind = ir::SpirvDeclaration::Kind;
    using Exprs = List<const ast::Expr*>;
    struct Reported {};

    Diagnostic& report(Span span, std::string message) {
        return program_.diagnostics.report(kBadDeclaration, span, std::move(message));
    }
    [[noreturn]] void fail(Span span, std::string message, std::string help = {}) {
        Diagnostic& error = report(span, std::move(message));
        if (!help.empty()) error.help(std::move(help));
        throw Reported();
    }
    bool has(std::string_view word) const { return std::ranges::find(given_, word) != given_.end(); }

    void read_setting(const ast::Expr& written) {
        if (written.kind == ast::ExprKind::Error) throw Reported();
        const auto* pair = written.try_as<ast::AssignExpr>();
        const auto* list = written.try_as<ast::CallExpr>();
        const ast::Expr& key = pair != nullptr ? *pair->target : list != nullptr ? *list->callee : written;
        const std::string_view word = program_.sources.text(key.span);
        const Setting* setting = std::ranges::find(kSettings, program_.text(as_word(key)), &Setting::word);
        if (setting == std::end(kSettings)) {
            NearestName nearest(word);
            for (const Setting& known : kSettings) nearest.consider(known.word);
            nearest.advise(report(key.span, format("`#[spirv]` has no setting `{}`", word)), key.span);
            throw Reported();
        }
        if (setting->form != (pair != nullptr ? Form::Value : list != nullptr ? Form::List : Form::Flag)) {
            constexpr std::string_view kEndings[] = {"", " = ...", "(...)"};
            fail(written.span,
                 format("this is written `{}{}`", setting->word, kEndings[static_cast<size_t>(setting->form)]));
        }
        if (has(setting->word) && !setting->may_repeat) fail(key.span, format("`{}` is given twice", setting->word));
        given_.push_back(setting->word);
        if (pair != nullptr) read_value(setting->word, *pair->value);
        if (list == nullptr) return;
        if (setting->word == "stages") return read_stages(*list, written.span);
        for (const ast::Expr* operand : list->arguments) result_.operands.push_back(read_operand(*operand));
    }

    void read_value(std::string_view word, const ast::Expr& value) {
        if (word == "op" || word == "builtin") subject_ = &value;
        if (word == "set") declaration_.set = text(value);
        if (word == "mode") declaration_.modes.push_back(read_mode(value));
        if (word == "capability") {
            declaration_.capabilities.push_back(enumerant(value, SpirvNames::Capabilities, "capability"));
        }
        if (word == "extension") declaration_.extensions.push_back(extension(value, "SPV_"));
        if (word == "vulkan_extension") declaration_.vulkan_extensions.push_back(extension(value, "VK_"));
        if (word == "feature") declaration_.features.push_back(text(value));
        if (word == "vulkan") declaration_.least_vulkan = minor_version(value, '3');
        if (word == "core") declaration_.core_vulkan = minor_version(value, '9');
    }

    std::string text(const ast::Expr& value) {
        constexpr size_t kLongestName = 255;
        const auto* string = value.try_as<ast::StringExpr>();
        if (string == nullptr || string->value.empty() || string->value.size() > kLongestName ||
            string->value.find('\0') != std::string_view::npos) {
            fail(value.span, "expected a name in quotes");
        }
        return std::string(string->value);
    }

    std::string extension(const ast::Expr& value, std::string_view prefix) {
        std::string name = text(value);
        if (!name.starts_with(prefix)) {
            fail(value.span, format("this extension's name must start with `{}`", prefix),
                 "SPIR-V's extensions go in `extension`, and Vulkan's in `vulkan_extension`");
        }
        return name;
    }

    uint32_t minor_version(const ast::Expr& value, char highest) {
        const auto* string = value.try_as<ast::StringExpr>();
        const std::string_view version = string != nullptr ? string->value : "";
        if (version.size() != 3 || !version.starts_with("1.") || version[2] < '0' || version[2] > highest) {
            fail(value.span, format("expected a version of Vulkan, from \"1.0\" to \"1.{}\"", highest));
        }
        return static_cast<uint32_t>(version[2] - '0');
    }

    uint32_t number(const ast::Expr& value) {
        const std::optional<int64_t> known = known_constant(program_, def_, value, program_.types.u32);
        if (!known) throw Reported();
        return static_cast<uint32_t>(*known);
    }

    uint32_t enumerant(const ast::Expr& value, SpirvNames names, std::string_view what) {
        const auto* name = value.try_as<ast::StringExpr>();
        if (name == nullptr) return number(value);
        if (const std::optional<uint32_t> known = ir::number_named(names, name->value)) return *known;
        NearestName nearest(name->value);
        for (const ir::SpirvName& known : ir::all_names(names)) nearest.consider(known.name);
        Diagnostic& error = report(value.span, format("this compiler knows no {} `{}`", what, name->value));
        nearest.advise(error, {value.span.begin + 1, value.span.end - 1});
        error.help("give the number from its specification instead");
        throw Reported();
    }

    ir::SpirvDeclaration::Mode read_mode(const ast::Expr& value) {
        const auto* tuple = value.try_as<ast::TupleExpr>();
        const bool has_literals = tuple != nullptr && !tuple->elements.empty();
        ir::SpirvDeclaration::Mode mode{
            enumerant(has_literals ? *tuple->elements[0] : value, SpirvNames::Modes, "execution mode")};
        for (const ast::Expr* literal : has_literals ? tuple->elements.subspan(1) : Exprs()) {
            mode.literals.push_back(number(*literal));
        }
        return mode;
    }

    void read_stages(const ast::CallExpr& list, Span span) {
        declaration_.stages = {};
        for (const ast::Expr* word : list.arguments) {
            const auto* stage = std::ranges::find(ir::kStageTable, program_.text(as_word(*word)), &ir::StageInfo::word);
            if (stage == std::end(ir::kStageTable)) fail(word->span, "expected a stage, such as `compute`");
            declaration_.stages = declaration_.stages | ir::kStages[stage - ir::kStageTable];
        }
        if (declaration_.stages.empty()) fail(span, "expected at least one stage");
    }

    std::optional<uint32_t> parameter_named(Symbol name) {
        if (!name || !def_->is(DefKind::Function)) return std::nullopt;
        const SmallVector<const ast::Param*> params = enabled_params(program_, def_);
        for (uint32_t index = 0; index < params.size(); ++index) {
            const auto* binding = params[index]->pattern->try_as<ast::BindingPattern>();
            if (binding != nullptr && binding->name.name == name) return index;
        }
        return std::nullopt;
    }

    SpirvAttribute::Operand read_operand(const ast::Expr& written) {
        const auto* call = written.try_as<ast::CallExpr>();
        const bool is_literal =
            call != nullptr && program_.text(as_word(*call->callee)) == "literal" && call->arguments.size() == 1;
        const ast::Expr& inner = is_literal ? *call->arguments[0] : written;
        const Symbol word = as_word(inner);
        SpirvAttribute::Operand operand{written.span, is_literal, parameter_named(word)};
        if (operand.parameter) return operand;
        if (const auto* string = inner.try_as<ast::StringExpr>()) {
            if (!is_literal) fail(written.span, "a string is a literal operand", "write `literal(\"...\")`");
            operand.text = string->value;
            return operand;
        }
        Def* type = word && !is_literal ? lookup(program_, def_, {word, inner.span}, Namespace::Type) : nullptr;
        if (type != nullptr && names_type(type)) {
            operand.type = type_of(program_, type);
            if (operand.type == nullptr) {
                fail(written.span, format("`{}` is no type without its arguments", program_.text(word)),
                     "name an alias, such as `vec3` or `mat4`");
            }
        } else {
            operand.constant = constant_in_type(program_, def_, inner, program_.types.u32);
        }
        if ((operand.type != nullptr ? operand.type : operand.constant)->has(kHasError)) throw Reported();
        return operand;
    }

    bool names_type(Def* def) {
        if (def->is(DefKind::TypeParam) || def->is(DefKind::Impl)) return true;
        const bool is_type = def->is(DefKind::Primitive) || def->is(DefKind::Struct) || def->is(DefKind::Alias);
        return is_type && generics_of(program_, def).params.empty();
    }

    /// Fails if any of the settings is given.
    void forbid(std::initializer_list<std::string_view> words, std::string_view where) {
        for (const std::string_view word : words) {
            if (has(word)) fail(attribute_.span, format("`{}` cannot be used {}", word, where));
        }
    }

    void read_opcode() {
        declaration_.number = enumerant(*subject_, ir::instructions_of(declaration_.set), "instruction");
        if (declaration_.set.empty() && declaration_.number > UINT16_MAX) fail(subject_->span, "an opcode has 16 bits");
    }

    void finish_type() {
        if (!def_->is(DefKind::Struct) || !def_->field_syntax->list.empty() || !has("op")) {
            fail(attribute_.span, "a SPIR-V type is a struct without fields, declared with `op`");
        }
        forbid({"set", "builtin", "mode", "stages", "pure", "reads", "convergent", "uniform"}, "on a type");
        declaration_.kind = Kind::Type;
        read_opcode();
        if (std::ranges::count_if(result_.operands, [](const auto& operand) { return operand.type != nullptr; }) > 1) {
            fail(attribute_.span, "a declared type can have only one type among its operands");
        }
    }

    void finish_function() {
        if (def_->is_member_of(DefKind::Trait)) {
            fail(attribute_.span, "`#[spirv]` cannot be used in a trait", "put it on the method in each `impl`");
        }
        if (subject_ == nullptr) {
            forbid({"set", "operands", "pure", "reads", "convergent", "uniform"}, "without `op`");
            if (function_syntax(def_).body == nullptr && has_result()) {
                fail(attribute_.span, "a function with a result needs `op`, `builtin` or a body");
            }
            return;
        }
        if (stage_attribute(*def_) != nullptr) forbid({"op", "builtin"}, "on an entry point");
        if (has("pure")) forbid({"reads", "convergent"}, "with `pure`");
        result_.op = has("convergent") ? ir::Op::SpirvConvergent
                     : has("reads")    ? ir::Op::SpirvReads
                     : has("pure")     ? ir::Op::SpirvPure
                                       : ir::Op::Spirv;
        if (!has_result()) forbid({"builtin", "pure", "reads", "convergent", "uniform"}, "without a result");
        declaration_.is_uniform = has("uniform");
        has("builtin") ? finish_builtin() : finish_instruction();
    }

    bool has_result() { return type_of(program_, def_) != program_.types.unit; }

    void finish_instruction() {
        declaration_.kind = Kind::Instruction;
        read_opcode();
        if (has("operands")) return;
        const SmallVector<const ast::Param*> params = enabled_params(program_, def_);
        for (uint32_t index = 0; index < params.size(); ++index) {
            result_.operands.push_back({params[index]->span, false, index});
        }
    }

    void finish_builtin() {
        forbid({"op", "set", "operands"}, "with `builtin`");
        declaration_.kind = Kind::Builtin;
        declaration_.number = enumerant(*subject_, SpirvNames::Builtins, "builtin");
        if (!params_of(program_, def_).empty()) fail(attribute_.span, "a builtin's function has no parameters");
    }

    Program& program_;
    Def* def_;
    const ast::Attribute& attribute_;
    SpirvAttribute result_;
    ir::SpirvDeclaration& declaration_;
    std::vector<std::string_view> given_;
    const ast::Expr* subject_ = nullptr;  ///< The value of `op` or `builtin`.
};

}  // namespace

std::optional<SpirvAttribute> read_spirv_attribute(Program& program, Def* def) {
    return SpirvAttributeReader(program, def).run();
}

}  // namespace umber::sema
