// A SPIR-V module has a fixed order of sections, but learns what goes in them in any order. Each therefore grows
// apart, and they are joined at the end.
#pragma once

#include <bitset>
#include <iterator>

#include "backends/spirv/emit.h"
#include "backends/spirv/versions.h"
#include "backends/spirv/words.h"

namespace umber::spirv {

class Sections {
public:
    explicit Sections(TargetEnvironment environment) : environment_(environment) {}

    /// Whether the module's version is 1.4 or later, which Vulkan 1.2 brought.
    bool has_spirv_1_4() const { return environment_ >= TargetEnvironment::Vulkan1_2; }
    TargetEnvironment environment() const { return environment_; }

    Word new_id() {
        kIds.enforce(next_id_);
        return next_id_++;
    }
    /// A feature that the environment is too old for becomes a shortfall, so callers need not look at the version.
    void require(Feature feature) {
        if (!is_required(feature)) add_feature(feature);
    }
    void require(const ir::SpirvDeclaration& declaration, std::string_view name);
    /// For one that the headers are too old to name.
    void require_capability(Word capability);
    /// For a Vulkan feature that neither SPIR-V nor a version has a part in.
    void require_device_feature(const std::string& name);
    /// The first for each version.
    const std::vector<Shortfall>& shortfalls() const { return shortfalls_; }
    bool is_required(Feature feature) const { return features_[static_cast<size_t>(feature)]; }
    /// The id of the GLSL.std.450 instructions.
    Word glsl();
    /// That of the NonSemantic.Shader.DebugInfo.100 instructions.
    Word debug_info();
    /// That of any extended instruction set.
    Word instruction_set(const std::string& name);
    Word string(std::string_view text);

    /// These two pass over an empty name, and shorten a very long one.
    void name(Word id, std::string_view text) {
        if (!text.empty()) write_name(spv::OpName, {id}, text);
    }
    void name_member(Word structure, uint32_t member, std::string_view text) {
        if (!text.empty()) write_name(spv::OpMemberName, {structure, member}, text);
    }
    void decorate(Word id, spv::Decoration decoration, Operands operands = {}) {
        decorations_.write(spv::OpDecorate, {id, decoration}, operands);
    }
    void decorate_member(Word structure, uint32_t member, spv::Decoration decoration, Operands operands = {}) {
        decorations_.write(spv::OpMemberDecorate, {structure, member, decoration}, operands);
    }

    /// Declares a type (`type` is 0) or a constant with an id of its own.
    Word declare(spv::Op op, Word type, Operands operands = {});
    /// The same, but gives the id of an equal declaration that was interned before.
    Word intern(spv::Op op, Word type, Operands operands = {});

    Binary join() const;

    bool is_for_text = false;  ///< See `EmitOptions`.
    bool has_fast_math = false;
    /// Says where the writer is, in a shortfall.
    std::function<void(Shortfall&)> locate = [](Shortfall&) {};
    bool may_demote = false;
    Words entry_points;
    Words execution_modes;
    Words functions;

private:
    void add_feature(Feature feature);
    void require_version(TargetEnvironment needed, std::string subject);
    void write_name(spv::Op op, Operands target, std::string_view text);
    Words preamble() const;

    TargetEnvironment environment_;
    std::bitset<std::size(kFeatureTable)> features_;
    std::vector<Feature> listed_features_;  ///< The same, in order.
    std::vector<Shortfall> shortfalls_;
    ir::SpirvDeclaration declared_;  ///< What all the declarations in use need.
    std::vector<std::pair<std::string, Word>> instruction_sets_;
    Word next_id_ = 1;
    Word glsl_ = 0;
    Word debug_info_ = 0;
    Words strings_;
    Words names_;
    Words decorations_;
    Words declarations_;
    HashIndex interned_;  ///< Of positions in `declarations_`.
};

}  // namespace umber::spirv
