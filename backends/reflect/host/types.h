// Turns a program's types into a host's declarations: `add` each root, give the `names` out, and then `declare`.
#pragma once

#include "backends/reflect/host/model.h"

namespace umber::reflect::host {

/// `text` with each path cut down to its last segment.
std::string without_paths(std::string_view text);

class Types {
public:
    Types(List<Type> types, Language language);

    void add(uint32_t index);
    /// The name that each of the source's types wants, for the caller to claim.
    std::vector<std::string*> names();
    /// Claims what further names it needs from `scope`.
    void declare(Scope& scope, Model& model);

    /// Only after `declare`.
    TypeUse use(uint32_t index) const;
    /// An element of an array or a slice, with the padding that its stride asks for.
    TypeUse use_element(const Type& sequence) const;

private:
    /// One for all the types that have a shape.
    struct Named {
        uint32_t type = 0;
        std::vector<ir::Layout> layouts;
        const Type* owner = nullptr;  ///< The enum whose payload it is.
        std::string stem;             ///< Its name, but for a layout.
        std::string name;
        bool is_split = false;  ///< Whether another layout gives it another shape.
    };

    /// Leaves the targets of pointers for later, so that each type follows those that it holds.
    void add_held(uint32_t index);
    void add_payloads(const Type& type);
    uint32_t whole_payload(const Type::Member& payload) const;
    Declaration declaration_of(const Named& named, Scope& scope) const;
    std::vector<Field> fields_of(const Type& type) const;
    std::vector<Variant> tags_of(const Type& type) const;
    void add_enum_members(const Type& type, const Declaration& tags, const Scope& outer, Declaration& result) const;

    List<Type> types_;
    Language language_;
    // By type.
    std::vector<uint32_t> shapes_;
    std::vector<uint32_t> alignments_;  ///< On the host.
    std::vector<bool> is_added_;

    std::vector<Named> named_;
    WordMap<uint32_t> named_by_shape_;
    bool has_padded_elements_ = false;
    bool has_halves_ = false;
    bool has_pointers_ = false;
    std::vector<uint32_t> pointees_;  ///< Those that wait to be added.
    std::string half_;
};

}  // namespace umber::reflect::host
