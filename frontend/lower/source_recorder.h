#pragma once

#include "frontend/lower/interface.h"
#include "ir/source_interface.h"

namespace umber::lower {

/// Writes down what lowering erases and a host needs.
class SourceRecorder {
public:
    SourceRecorder(Instantiator& instantiator, ir::SourceInterface& result)
        : instantiator_(instantiator), program_(instantiator.program()), result_(result) {}

    /// The buffers in and below an entry point's parameter.
    void add_buffers(const Port& port, const Site& site);
    /// The constants in the program's own modules, and every option that has been evaluated.
    void add_constants();

private:
    ir::SourceTypeId type_id(Ty type, const Site& site);
    void add_pointees(const Site& site);
    void add_members(ir::SourceType& type, const Record& record, const Site& site);
    void add_variants(ir::SourceType& type, Def* def, List<Record> records, const Site& site);
    std::string path_of(const Def* def) const;
    std::string full_name(Ty type) const;

    Instantiator& instantiator_;
    sema::Program& program_;
    ir::SourceInterface& result_;
    WordMap<ir::SourceTypeId> known_;
    /// Those whose targets are yet to be recorded. That waits, because a target may hold the pointer.
    std::vector<std::pair<ir::SourceTypeId, Ty>> open_pointers_;
};

}  // namespace umber::lower
