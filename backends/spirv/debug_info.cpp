#include "backends/spirv/debug_info.h"

#include <algorithm>
#include <utility>

namespace umber::spirv {
namespace {

/// Removes as much from the front of `text` as one instruction holds, ending between two characters.
std::string take_piece(std::string_view& text) {
    constexpr size_t kMaxBytes = 250'000;
    size_t length = std::min(text.size(), kMaxBytes);
    while (length < text.size() && (static_cast<uint8_t>(text[length]) & 0xc0) == 0x80) --length;
    std::string piece(text.substr(0, length));
    text.remove_prefix(length);
    std::ranges::replace(piece, '\0', ' ');
    return piece;
}

}  // namespace

DebugInfo::DebugInfo(const ir::Module& module, const DebugOptions& options, Sections& sections,
                     Declarations& declarations, Span home)
    : module_(module),
      options_(options),
      places_(*options.places),
      sections_(sections),
      declarations_(declarations),
      layouts_(module.types),
      void_(declarations.type(ir::TypeTable::kVoid)),
      set_(sections.debug_info()) {
    home_ = point(places_.source_span(home));
}

Word DebugInfo::declare(Word instruction, Operands operands) {
    WordList all{set_, instruction};
    for (const Word operand : operands) all.push_back(operand);
    return sections_.declare(spv::OpExtInst, void_, all);
}

Word DebugInfo::string(std::string_view text) {
    const auto [known, is_new] = strings_.try_emplace(take_piece(text));
    if (is_new) known->second = sections_.string(known->first);
    return known->second;
}

Word DebugInfo::number(uint64_t value) {
    return declarations_.u32(static_cast<uint32_t>(std::min<uint64_t>(value, UINT32_MAX)));
}

DebugInfo::File DebugInfo::file(const SourceFile& file) {
    if (const File* known = files_.find(file.first_offset)) return *known;
    std::string_view text = file.text;
    const Word source =
        declare(UMBER_DEBUG(DebugSource), {string(options_.file_name(file.path)), sections_.string(take_piece(text))});
    while (!text.empty()) declare(UMBER_DEBUG(DebugSourceContinued), {sections_.string(take_piece(text))});
    // A unit for each file, because RenderDoc takes a scope's file from its parent.
    constexpr uint32_t kDwarfVersion = 4;
    const Word unit = declare(UMBER_DEBUG(DebugCompilationUnit), {number(UMBER_DEBUG(Version)), number(kDwarfVersion),
                                                                  source, number(spv::SourceLanguageUnknown)});
    return files_[file.first_offset] = {source, unit};
}

DebugInfo::Point DebugInfo::point(Span span) {
    const Location location = places_.sources().locate(span);
    if (location.file == nullptr) return home_;
    return {file(*location.file), number(location.line), number(location.column)};
}

Word DebugInfo::scope(ir::DebugScopeId id) {
    if (const Word* known = scopes_.find(id.index)) return *known;
    const ir::DebugScope& described = places_[id];
    const Point at = point(described.span);
    Word result = 0;
    if (described.parent) {
        result = declare(UMBER_DEBUG(DebugLexicalBlock), {at.source, at.line, at.column, scope(described.parent)});
    } else {
        WordList signature{number(UMBER_DEBUG(FlagIsPublic))};
        for (const ir::TypeId part : described.signature) signature.push_back(type(part));
        Word flags = UMBER_DEBUG(FlagIsPublic) | UMBER_DEBUG(FlagIsDefinition);
        if (options_.is_optimized) flags |= UMBER_DEBUG(FlagIsOptimized);
        const Word called = name(described.name);
        result =
            declare(UMBER_DEBUG(DebugFunction), {called, declare(UMBER_DEBUG(DebugTypeFunction), signature), at.source,
                                                 at.line, at.column, at.unit, called, number(flags), at.line});
    }
    return scopes_[id.index] = result;
}

Word DebugInfo::inlined_at(ir::DebugPlaceId call) {
    if (const Word* known = calls_.find(call.index)) return *known;
    const ir::DebugPlace& place = places_[call];
    WordList operands{point(place.span).line, scope(place.scope)};
    if (place.caller) operands.push_back(inlined_at(place.caller));
    const Word result = declare(UMBER_DEBUG(DebugInlinedAt), operands);
    return calls_[call.index] = result;
}

Word DebugInfo::local(ir::DebugLocalId id) {
    if (const Word* known = locals_.find(id.index)) return *known;
    const ir::DebugLocal& described = places_[id];
    const Point at = point(described.span);
    WordList operands{name(described.name),
                      type(described.type),
                      at.source,
                      at.line,
                      at.column,
                      scope(described.scope),
                      number(UMBER_DEBUG(FlagIsLocal))};
    if (described.argument != 0) operands.push_back(number(described.argument));
    const Word result = declare(UMBER_DEBUG(DebugLocalVariable), operands);
    return locals_[id.index] = result;
}

void DebugInfo::describe_entry_point(const ir::Function& function) {
    const ir::DebugPlaceId head = ir::DebugPlaces::place_of(function.span);
    if (!head) return;
    declare(UMBER_DEBUG(DebugEntryPoint), {scope(places_[head].scope), point(places_[head].span).unit,
                                           string(options_.compiler), string(options_.is_optimized ? "-g" : "-g -O0")});
}

void DebugInfo::describe_global(const ir::Global& global, Word variable) {
    if (std::exchange(is_described_[variable], true)) return;
    const Point at = places_.sources().is_in_library(global.span) ? home_ : point(global.span);
    const Word called = name(global.name);
    declare(UMBER_DEBUG(DebugGlobalVariable), {called, type(global.type, global.layout), at.source, at.line, at.column,
                                               at.unit, called, variable, number(UMBER_DEBUG(FlagIsDefinition))});
}

void DebugInfo::note_place(size_t position, Span handle) {
    if (const ir::DebugPlaceId place = ir::DebugPlaces::place_of(handle)) notes_.push_back({position, place});
}

void DebugInfo::note_value(size_t position, const ir::Inst& inst, Span handle, Word id) {
    const Symbol called = ir::source_name(inst);
    if (!called || id == 0) return;
    const ir::Type& held = module_.types[inst.type];
    const bool is_variable = held.kind == ir::TypeKind::Pointer;
    const auto [found, from] =
        places_.find_local(ir::DebugPlaces::place_of(handle), called, is_variable ? held.element : inst.type);
    if (found) notes_.push_back({position, from, found, id, is_variable});
}

void DebugInfo::write(Word instruction, Operands operands) {
    woven_.write(spv::OpExtInst, {void_, sections_.new_id(), set_, instruction}, operands);
}

void DebugInfo::move_to(ir::DebugPlaceId id) {
    const ir::DebugPlace& place = places_[id];
    if (place.scope != current_.scope || place.caller != current_.caller) {
        WordList operands{scope(place.scope)};
        if (place.caller) operands.push_back(inlined_at(place.caller));
        write(UMBER_DEBUG(DebugScope), operands);
    }
    if (place.span != current_.span) {
        // Only the first line, or a debugger would highlight the whole of every `if` and loop.
        const Point at = point(place.span);
        const Location first = places_.sources().locate(place.span);
        const Location end = places_.sources().locate({place.span.end, place.span.end});
        const bool is_one_line = end.line == first.line && end.column > first.column;
        write(UMBER_DEBUG(DebugLine),
              {at.source, at.line, at.line, at.column, is_one_line ? number(end.column - 1) : at.column});
    }
    current_ = place;
}

/// Where narrow numbers may only be loaded, stored and converted, even a debug instruction may not use one.
bool DebugInfo::may_use_value(ir::TypeId type) const {
    if (!is_leaf(module_.types[type])) return true;
    const Numeric numeric = Numeric::of(module_.types, type);
    return !numeric.is_narrow() || sections_.is_required(numeric.bits == 8    ? Feature::Int8
                                                         : numeric.is_float() ? Feature::Float16
                                                                              : Feature::Int16);
}

void DebugInfo::write_value(const Note& note) {
    if (!note.is_variable && !may_use_value(places_[note.local].type)) return;
    move_to(note.place);
    const Word as_it_is = sections_.intern(spv::OpExtInst, void_, {set_, UMBER_DEBUG(DebugExpression)});
    write(note.is_variable ? UMBER_DEBUG(DebugDeclare) : UMBER_DEBUG(DebugValue),
          {local(note.local), note.id, as_it_is});
}

void DebugInfo::weave(Words& code, const ir::Function& function, Word id) {
    const std::vector<Note> notes = std::exchange(notes_, {});
    // The standard library's functions have none, so a debugger steps over them.
    ir::DebugPlaceId place = ir::DebugPlaces::place_of(function.span);
    if (!place) return;
    woven_.clear();
    current_ = {};
    move_to(place);
    write(UMBER_DEBUG(DebugFunctionDefinition), {scope(places_[place].scope), id});

    auto note = notes.begin();
    bool follows_merge = false;
    for (size_t at = 0; at < code.size();) {
        const List<Word> words = code.all().subspan(at, code[at] >> spv::WordCountShift);
        const auto op = static_cast<spv::Op>(words[0] & spv::OpCodeMask);
        // A scope and a line end with their block. Nothing may come before a phi, or part a merge from its branch.
        if (op == spv::OpLabel) {
            current_ = {};
        } else if (op != spv::OpPhi && !follows_merge) {
            for (; note != notes.end() && note->position <= at; ++note) {
                if (note->local) {
                    write_value(*note);
                } else {
                    place = note->place;
                }
            }
            move_to(place);
        }
        follows_merge = op == spv::OpSelectionMerge || op == spv::OpLoopMerge;
        woven_.append(words);
        at += words.size();
    }
    std::swap(code, woven_);
}

}  // namespace umber::spirv
