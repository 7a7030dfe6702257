#pragma once

#include "tools/lib/launch/kernel.h"

namespace umber::launcher {

/// What one descriptor has been given.
struct Descriptor {
    std::shared_ptr<const Buffer> buffer;
    uint64_t offset = 0;
    uint64_t size = 0;
    std::shared_ptr<const ImageView> view;
    std::shared_ptr<const DeviceSampler> sampler;
    Bytes bytes;  ///< Of push constants, or of a uniform buffer that has no `buffer`.
};

/// A value for each of a kernel's parameters. A setter that throws changes nothing.
class Arguments {
public:
    explicit Arguments(std::shared_ptr<const Kernel> kernel);

    const Kernel& kernel() const { return *kernel_; }
    /// By the resource's index. The views of one binding share theirs.
    List<Descriptor> descriptors_of(size_t resource) const;

    void set_buffer(std::string_view name, std::shared_ptr<const Buffer> buffer, uint64_t offset, uint64_t size);
    void set_image(std::string_view name, std::shared_ptr<const DeviceImage> image, uint32_t level);
    void set_sampler(std::string_view name, std::shared_ptr<const DeviceSampler> sampler);
    void set_value(const FieldValue& value);

    /// Throws unless they are all that `kernel` needs, and fit together.
    void check_for(const Kernel& kernel) const;

private:
    struct Target {
        const reflect::Resource& resource;
        Descriptor& descriptor;
    };

    /// `kind` is what `accepts` looks for, in words.
    Target find(std::string_view name, std::string_view kind, bool (*accepts)(const reflect::Resource&));
    void check_given(const reflect::Resource& resource, const Descriptor& descriptor, uint32_t element) const;
    void check_filter(const Kernel& kernel, size_t sampler) const;

    std::shared_ptr<const Kernel> kernel_;
    std::vector<Descriptor> descriptors_;
    std::vector<size_t> first_descriptors_;  ///< By resource.
};

}  // namespace umber::launcher
