#include "frontend/ide/outline.h"

#include <algorithm>

#include "frontend/ide/declarations.h"
#include "frontend/syntax/parse.h"
#include "frontend/syntax/symbols.h"

namespace umber::ide {
namespace {

class Outliner {
public:
    explicit Outliner(const std::string& text) {
        sym::intern_known(symbols_);
        syntax::Context context{sources_, symbols_, arena_, unheard_};
        file_ = syntax::load_source(context, "", text);
        if (file_ != nullptr) items_ = syntax::parse_file(context, *file_).items;
    }

    std::vector<OutlineItem> outline() const { return outline(items_); }

    uint32_t place_for_import(uint32_t offset) const {
        List<const ast::Item*> items = items_;
        for (size_t at = 0; at < items.size();) {
            const auto* module = items[at]->try_as<ast::ModuleItem>();
            const TextRange range = range_of(items[at++]->span);
            if (module == nullptr || module->items.empty() || offset < range.begin || offset >= range.end) continue;
            items = module->items;
            at = 0;
        }
        if (items.empty()) return 0;
        const auto use = std::ranges::find(items, ast::ItemKind::Use, [](const ast::Item* item) { return item->kind; });
        return above_doc_comments(range_of((use != items.end() ? *use : items.front())->span).begin);
    }

private:
    TextRange range_of(Span span) const {
        return span ? TextRange{span.begin - file_->first_offset, span.end - file_->first_offset} : TextRange();
    }
    std::string written(Span span) const { return on_one_line(sources_.text(span)); }

    uint32_t above_doc_comments(uint32_t offset) const {
        const Lexemes lexemes(file_->text);
        const uint32_t previous_end = lexemes[lexemes.index_at(offset) - 1].range.end;
        for (const TextRange comment : lexemes.comments()) {
            const std::string_view start = file_->text.substr(comment.begin, 3);
            if (comment.begin >= previous_end && (start == "///" || start == "/**"))
                return std::min(comment.begin, offset);
        }
        return offset;
    }

    OutlineItem entry(Span name, Role role, Span whole, std::string detail = "") const {
        return {written(name), role, std::move(detail), range_of(sources_.join(name, whole)), range_of(name)};
    }

    std::vector<OutlineItem> outline(List<const ast::Item*> items) const {
        std::vector<OutlineItem> entries;
        for (const ast::Item* item : items) {
            OutlineItem described = describe(*item);
            if (!described.name.empty()) entries.push_back(std::move(described));
        }
        return entries;
    }

    std::vector<OutlineItem> outline(const ast::Fields& fields) const {
        std::vector<OutlineItem> entries;
        for (const ast::FieldDecl& field : fields.list) {
            if (field.name.name)
                entries.push_back(entry(field.name.span, Role::Field, field.type->span, written(field.type->span)));
        }
        return entries;
    }

    std::string function_type(const ast::FunctionItem& function) const {
        Signature type{"fn(", {}, function.result != nullptr ? ") -> " + written(function.result->span) : ")"};
        for (const ast::Param& param : function.params) type.params.push_back(written(param.span));
        return type.text();
    }

    /// Without a name, for an item that is not shown.
    OutlineItem describe(const ast::Item& item) const {
        OutlineItem result = entry(item.name.span, Role::Function, item.span);
        if (const auto* function = item.try_as<ast::FunctionItem>()) {
            result.role = function->has_self ? Role::Method : Role::Function;
            result.detail = function_type(*function);
        } else if (const auto* constant = item.try_as<ast::ConstItem>()) {
            result.role = Role::Constant;
            result.detail = written(constant->type->span);
        } else if (const auto* structure = item.try_as<ast::StructItem>()) {
            result.role = Role::Struct;
            result.children = outline(structure->fields);
        } else if (const auto* enumeration = item.try_as<ast::EnumItem>()) {
            result.role = Role::Enum;
            for (const ast::VariantDecl& variant : enumeration->variants) {
                const Span last = variant.fields.list.empty() ? Span() : variant.fields.list.back().type->span;
                result.children.push_back(entry(variant.name.span, Role::Variant, last));
                result.children.back().children = outline(variant.fields);
            }
        } else if (const auto* trait = item.try_as<ast::TraitItem>()) {
            result.role = Role::Trait;
            result.children = outline(trait->items);
        } else if (const auto* impl = item.try_as<ast::ImplItem>()) {
            result = entry(impl->self_type->span, Role::Impl, item.span);
            result.name =
                format("impl {}{}", impl->trait != nullptr ? written(impl->trait->span) + " for " : "", result.name);
            result.children = outline(impl->items);
        } else if (const auto* module = item.try_as<ast::ModuleItem>()) {
            result.role = Role::Module;
            result.children = outline(module->items);
            result.is_in_own_file = !module->is_inline;
        } else if (item.kind == ast::ItemKind::Alias || item.kind == ast::ItemKind::MacroRules) {
            result.role = item.kind == ast::ItemKind::Alias ? Role::Type : Role::Macro;
        } else if (item.kind != ast::ItemKind::Export) {
            result.name.clear();
        }
        return result;
    }

    SourceMap sources_;
    Interner symbols_;
    Arena arena_;
    Diagnostics unheard_;
    const SourceFile* file_ = nullptr;
    List<const ast::Item*> items_;
};

}  // namespace

std::vector<OutlineItem> outline_of(const std::string& text) { return Outliner(text).outline(); }

uint32_t place_for_import(const std::string& text, uint32_t offset) { return Outliner(text).place_for_import(offset); }

}  // namespace umber::ide
