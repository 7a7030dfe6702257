// The functions that our GLSL defines for itself, where the builtin is missing or means something else.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace umber::cross {

class GlslHelpers {
public:
    /// `es_version` is 0 for GLSL that is not ES.
    explicit GlslHelpers(uint32_t es_version) : es_version_(es_version) {}

    /// Asks for a function on `type`, and those that it calls. Does nothing where the builtin of that name will do.
    void require(std::string_view name, const std::string& type);
    std::string definitions() const;

private:
    uint32_t es_version_;
    std::set<std::pair<size_t, std::string>> required_;  ///< Rows of the table, with types.
};

}  // namespace umber::cross
