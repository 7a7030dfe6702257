// The variants of a manifest once they are built.
#pragma once

#include <deque>
#include <unordered_map>

#include "tools/lib/compiler.h"
#include "tools/lib/variants/manifest.h"

namespace umber::variants {

inline constexpr int kIndexVersion = 1;

class Index {
public:
    struct Module {
        std::string bytes;
        std::string symbol;  ///< Of its entry point. Empty if it has several, which keep their names.
        ir::Stage stage;
    };

    explicit Index(const std::vector<Shader>& shaders) : shaders_(shaders) {}

    /// Modules are numbered as they first come, so add the variants in order.
    void add(const Variant& variant, const Output& output);
    const std::deque<Module>& modules() const { return modules_; }
    const std::vector<Shader>& shaders() const { return shaders_; }
    uint32_t module_of(const Variant& variant) const { return module_of_variant_.at(&variant); }

    /// `files` has the name of each module's.
    std::string json(const std::vector<std::string>& files) const;

private:
    const std::vector<Shader>& shaders_;
    std::deque<Module> modules_;
    std::unordered_map<std::string_view, uint32_t> module_of_bytes_;
    std::unordered_map<const Variant*, uint32_t> module_of_variant_;
};

}  // namespace umber::variants
