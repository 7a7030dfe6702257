#include "ir/text/spirv_declarations.h"

#include "ir/spirv_names.h"
#include "ir/support/format.h"
#include "ir/text/spelling.h"

namespace umber::ir::text {
namespace {

using DeclarationKind = SpirvDeclaration::Kind;

constexpr std::string_view kDeclarationWords[] = {"needs", "instruction", "builtin", "type"};
constexpr std::string_view kOperandWords[] = {"value", "type", "constant", "literal"};

struct TextList {
    std::string_view word;
    std::vector<std::string> SpirvDeclaration::*member;
};

constexpr TextList kTextLists[] = {{"extension", &SpirvDeclaration::extensions},
                                   {"vulkan_extension", &SpirvDeclaration::vulkan_extensions},
                                   {"feature", &SpirvDeclaration::features}};

SpirvNames names_for(const SpirvDeclaration& declaration) {
    return declaration.kind == DeclarationKind::Builtin ? SpirvNames::Builtins : instructions_of(declaration.set);
}

uint32_t read_enumerant(Tokens& tokens, SpirvNames names) {
    const std::optional<uint32_t> named = number_named(names, tokens.peek().text);
    if (!named) return tokens.expect_number();
    tokens.take();
    return *named;
}

std::string read_text(Tokens& tokens) { return std::string(tokens.expect(TokenKind::String, "a name in quotes").text); }

/// Reads one item of the list that follows `clause`.
void read_clause_item(Tokens& tokens, const Token& clause, bool is_first, SpirvDeclaration& declaration) {
    for (const TextList& list : kTextLists) {
        if (clause.text == list.word) return (declaration.*list.member).push_back(read_text(tokens));
    }
    if (clause.text == "operands") {
        const auto kind = tokens.expect_one_of<SpirvDeclaration::Operand::Kind>(kOperandWords, "a kind of operand");
        declaration.operands.push_back({kind, tokens.expect_number()});
    } else if (clause.text == "mode" && is_first) {
        declaration.modes.push_back({read_enumerant(tokens, SpirvNames::Modes)});
    } else if (clause.text == "mode") {
        declaration.modes.back().literals.push_back(tokens.expect_number());
    } else if (clause.text == "capability") {
        declaration.capabilities.push_back(read_enumerant(tokens, SpirvNames::Capabilities));
    } else if (clause.text == "vulkan") {
        declaration.least_vulkan = tokens.expect_number();
    } else if (clause.text == "core") {
        declaration.core_vulkan = tokens.expect_number();
    } else if (clause.text == "stages") {
        const Stage stage = tokens.expect_one_of<Stage>(kStageWords, "a stage");
        declaration.stages = is_first ? stage : declaration.stages | stage;
    } else {
        throw ParseError{codes::kIrUnknownName, clause.span, format("a declaration has no `{}`", clause.text)};
    }
}

}  // namespace

std::string spell_declaration(const SpirvDeclaration& declaration) {
    std::string text(word_for(kDeclarationWords, declaration.kind));
    const auto add_clause = [&](std::string_view word, const auto& items, const auto& spell) {
        std::string list;
        for (const auto& item : items) list += (list.empty() ? "" : ", ") + spell(item);
        if (!list.empty()) text += format(" {}({})", word, list);
    };
    if (!declaration.set.empty()) text += ' ' + quoted(declaration.set);
    if (declaration.kind != DeclarationKind::Needs) {
        text += ' ' + name_or_number(names_for(declaration), declaration.number);
    }
    add_clause("operands", declaration.operands, [](SpirvDeclaration::Operand operand) {
        return format("{} {}", word_for(kOperandWords, operand.kind), operand.word);
    });
    for (const SpirvDeclaration::Mode& mode : declaration.modes) {
        text += " mode(" + name_or_number(SpirvNames::Modes, mode.number);
        for (const uint32_t literal : mode.literals) text += format(", {}", literal);
        text += ')';
    }
    add_clause("capability", declaration.capabilities,
               [](uint32_t number) { return name_or_number(SpirvNames::Capabilities, number); });
    for (const TextList& list : kTextLists) {
        add_clause(list.word, declaration.*list.member, [](std::string_view name) { return quoted(name); });
    }
    if (declaration.least_vulkan != 0) text += format(" vulkan({})", declaration.least_vulkan);
    if (declaration.core_vulkan != SpirvDeclaration::kNeverCore) text += format(" core({})", declaration.core_vulkan);
    std::vector<Stage> limited_to;
    for (const Stage stage : kStages) {
        if (declaration.stages != stages::kAll && declaration.stages.contains(stage)) limited_to.push_back(stage);
    }
    add_clause("stages", limited_to, [](Stage stage) { return std::string(info(stage).word); });
    return declaration.is_uniform ? text + " uniform" : text;
}

void read_declaration(Tokens& tokens, SpirvDeclaration& declaration) {
    declaration.kind =
        tokens.expect_one_of<DeclarationKind>(kDeclarationWords, "`instruction`, `builtin`, `type` or `needs`");
    if (declaration.kind == DeclarationKind::Instruction && tokens.peek().kind == TokenKind::String) {
        declaration.set = read_text(tokens);
    }
    if (declaration.kind != DeclarationKind::Needs) declaration.number = read_enumerant(tokens, names_for(declaration));
    while (!tokens.peek().starts_line && tokens.peek().kind != TokenKind::End) {
        if (tokens.accept("uniform")) {
            declaration.is_uniform = true;
            continue;
        }
        const Token clause = tokens.expect(TokenKind::Word, "a clause, such as `capability(...)`");
        tokens.expect("(");
        bool is_first = true;
        tokens.read_list(")", [&] { read_clause_item(tokens, clause, std::exchange(is_first, false), declaration); });
    }
}

}  // namespace umber::ir::text
