// NonSemantic.Shader.DebugInfo.100. The function writer only notes where in its code each instruction starts and each
// name gets a value. The debug instructions are woven in afterwards, so they cannot change what is written.
#pragma once

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include <map>

#include "backends/spirv/declarations.h"
#include "ir/debug_places.h"

#define UMBER_DEBUG(name) NonSemanticShaderDebugInfo100##name

namespace umber::spirv {

class DebugInfo {
public:
    /// Types, and globals that the user did not declare, are put in the file that holds `home`.
    DebugInfo(const ir::Module& module, const DebugOptions& options, Sections& sections, Declarations& declarations,
              Span home);

    /// The code from `position` on comes from the place with this handle.
    void note_place(size_t position, Span handle);
    /// From `position` on, `id` is the value or the variable of an instruction, which may have a name.
    void note_value(size_t position, const ir::Inst& inst, Span handle, Word id);
    /// Adds what has been noted to a function's code, which starts after its variables.
    void weave(Words& code, const ir::Function& function, Word id);

    void describe_entry_point(const ir::Function& function);
    void describe_global(const ir::Global& global, Word variable);

private:
    struct Note {
        size_t position = 0;
        ir::DebugPlaceId place;
        ir::DebugLocalId local;  ///< None if this only notes the place.
        Word id = 0;
        bool is_variable = false;
    };
    struct File {
        Word source = 0;
        Word unit = 0;
    };
    /// A `File`, with the ids of a line and a column.
    struct Point : File {
        Word line = 0;
        Word column = 0;
    };

    // debug_info.cpp
    Word declare(Word instruction, Operands operands = {});
    Word string(std::string_view text);
    Word name(Symbol symbol) { return string(module_.names.text(symbol)); }
    Word number(uint64_t value);
    File file(const SourceFile& file);
    Point point(Span span);
    Word scope(ir::DebugScopeId id);
    Word inlined_at(ir::DebugPlaceId call);
    Word local(ir::DebugLocalId id);
    void write(Word instruction, Operands operands);
    void move_to(ir::DebugPlaceId id);
    bool may_use_value(ir::TypeId type) const;
    void write_value(const Note& note);

    // debug_types.cpp
    Word type(ir::TypeId id, ir::Layout layout = ir::Layout::None);
    Word declare_type(ir::TypeId id, ir::Layout layout);
    Word declare_scalar(ir::TypeId id);
    Word declare_composite(ir::TypeId id, ir::Layout layout);

    const ir::Module& module_;
    const DebugOptions& options_;
    const ir::DebugPlaces& places_;
    Sections& sections_;
    Declarations& declarations_;
    ir::Layouts layouts_;
    Word void_;
    Word set_;
    Point home_;
    std::map<std::string, Word, std::less<>> strings_;
    WordMap<File> files_;  ///< By their first offset.
    WordMap<Word> types_;
    WordMap<Word> scopes_;
    WordMap<Word> calls_;
    WordMap<Word> locals_;
    WordMap<bool> is_described_;  ///< By a global's variable.

    // The function being written.
    std::vector<Note> notes_;
    Words woven_;
    ir::DebugPlace current_;  ///< What the last `DebugScope` and `DebugLine` of this block said.
};

}  // namespace umber::spirv
