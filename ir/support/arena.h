#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace umber {

/// A read-only run of items that something else owns, usually an arena.
template <class T>
using List = std::span<const T>;

/// Bump allocation for trivially destructible objects, which keep their address until the arena dies.
class Arena {
public:
    template <class T>
    T* make(const T& value = T()) {
        static_assert(std::is_trivially_destructible_v<T>);
        return new (allocate(sizeof(T), alignof(T))) T(value);
    }

    template <class T>
    std::span<T> make_array(size_t count) {
        const std::span<T> items = allocate_array<T>(count);
        std::uninitialized_value_construct_n(items.data(), count);
        return items;
    }

    template <class Container>
    auto copy(const Container& source) {
        const auto items = allocate_array<typename Container::value_type>(source.size());
        std::uninitialized_copy_n(source.begin(), items.size(), items.data());
        return items;
    }

    template <class T>
    std::span<T> list(std::initializer_list<T> items) {
        return copy(items);
    }

    std::string_view copy_text(std::string_view text) {
        const std::span<char> characters = copy(text);
        return {characters.data(), characters.size()};
    }

private:
    template <class T>
    std::span<T> allocate_array(size_t count) {
        static_assert(std::is_trivially_destructible_v<T>);
        if (count == 0) return {};
        // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer.
        return {static_cast<T*>(allocate(sizeof(T) * count, alignof(T))), count};
    }
    void* allocate(size_t bytes, size_t alignment) {
        const size_t start = (used_ + alignment - 1) & ~(alignment - 1);
        if (start + bytes > capacity_) return allocate_in_new_chunk(bytes);
        used_ = start + bytes;
        return chunks_.back().get() + start;
    }
    void* allocate_in_new_chunk(size_t bytes);

    std::vector<std::unique_ptr<std::byte[]>> chunks_;
    size_t used_ = 0;
    size_t capacity_ = 0;
};

}  // namespace umber
