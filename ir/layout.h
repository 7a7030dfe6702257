// Where data lies in a buffer. The emitter, reflection and the launcher all ask here.
#pragma once

#include "ir/module.h"
#include "ir/support/small_vector.h"

namespace umber::ir {

struct TypeLayout {
    uint64_t size = 0;  ///< For a type that is or ends in an unsized array, the offset of that array.
    uint32_t alignment = 1;
    uint64_t stride = 0;     ///< Between the elements of an array, the columns of a matrix or the lanes of a vector.
    List<uint64_t> offsets;  ///< Of a struct's fields, or an enum's tag and payloads.
};

/// Computes each layout once. A bool takes four bytes, and an enum's payloads all start at their largest alignment.
/// Sizes and offsets stop growing at `kLargestSize` instead of overflowing.
class Layouts {
public:
    static constexpr uint64_t kLargestSize = uint64_t{1} << 62;

    explicit Layouts(const TypeTable& types) : types_(types) {}
    TypeLayout of(TypeId type, Layout layout);

private:
    TypeLayout of_sequence(const Type& type, Layout layout);
    TypeLayout of_struct(const Type& type, Layout layout);
    TypeLayout of_enum(const Type& type, Layout layout);

    const TypeTable& types_;
    WordMap<TypeLayout> known_;
    Arena arena_;
};

}  // namespace umber::ir
