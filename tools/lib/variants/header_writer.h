// An index of variants as one header, for C99 and C++.
#pragma once

#include "backends/reflect/host/names.h"
#include "tools/lib/variants/index.h"

namespace umber::variants {

class HeaderWriter {
public:
    /// `name` starts the names in the header.
    HeaderWriter(std::string_view name, bool is_spirv);

    /// The modules are most of the text, and this lets a caller write them while others are still being compiled.
    void write_new_modules(const Index& index);
    std::string finish(const Index& index);

private:
    std::string address_of(const Index& index, const Variant& variant) const;
    void write_keys(const Index& index);
    void write_shader(const Index& index, const Shader& shader);

    std::string prefix_;
    bool is_spirv_;
    reflect::host::Scope names_{reflect::host::Language::Cpp};
    std::string text_;
    std::string module_table_;
    size_t module_count_ = 0;
};

}  // namespace umber::variants
