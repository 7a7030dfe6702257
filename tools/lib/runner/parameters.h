#pragma once

#include "backends/device/device.h"
#include "tools/lib/runner.h"
#include "tools/lib/runner/pointers.h"

namespace umber::runner {

/// The parameters of the entry points of one job, matched by name with the arguments of a job.
class Parameters {
public:
    /// Only a draw that uses defaults has `defaults_from`.
    Parameters(std::vector<const reflect::EntryPoint*> entries, const Arguments& arguments,
               const DrawState* defaults_from = nullptr);

    device::Resources& resources() { return resources_; }
    /// Copies the buffers and storage images into `result`.
    void collect(RunResult& result) const;

private:
    /// Stages that share a binding each have a parameter for it, perhaps under another name.
    struct Parameter {
        const reflect::EntryPoint* entry;
        const reflect::Resource* resource;
        uint32_t binding;
        std::string name;         ///< With its index, in an array of descriptors.
        bool may_be_gap = false;  ///< Whether it is in an array of which the arguments give some.
    };

    void declare(const reflect::EntryPoint& entry);
    uint32_t binding_for(const reflect::EntryPoint& entry, const reflect::Resource& resource, uint32_t count);
    void check_names() const;
    template <class Accepts>
    void require_name(const std::string& name, std::string_view kind, Accepts accepts) const;

    void give(const Parameter& parameter);
    void fill_buffer(const Parameter& parameter);
    void fill_image(const Parameter& parameter);
    void apply(const std::string& setting);
    void set_specialization(const reflect::Specialization& value);
    bool specialize(std::string_view name, const std::string& setting);
    void check_slice(const Parameter& parameter) const;

    std::vector<const reflect::EntryPoint*> entries_;
    const Arguments& arguments_;
    const DrawState* defaults_from_;
    std::vector<Parameter> parameters_;
    device::Resources resources_;
    std::vector<bool> is_given_;  ///< For each binding.
    Pointers pointers_;
};

}  // namespace umber::runner
