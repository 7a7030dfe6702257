// Strong 32-bit indices and the vectors that they index.
#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include "ir/support/plain_vector.h"

namespace umber {

/// An index that cannot be mixed up with another kind. A default id is "none" and tests false.
template <class Tag>
struct Id {
    static constexpr uint32_t kNone = UINT32_MAX;
    uint32_t index = kNone;

    constexpr Id() = default;
    constexpr explicit Id(uint32_t value) : index(value) {}
    constexpr explicit operator bool() const { return index != kNone; }
    constexpr auto operator<=>(const Id&) const = default;
};

/// A container's size as a 32-bit count. The compiler's limits keep every container far below 2^32.
template <class Container>
constexpr uint32_t size32(const Container& container) {
    return static_cast<uint32_t>(container.size());
}

/// The ids from `first` up to but excluding `last`, for range-based loops.
template <class IdType>
class IdRange {
public:
    struct Iterator {
        uint32_t index;
        IdType operator*() const { return IdType(index); }
        void operator++() { ++index; }
        bool operator==(const Iterator&) const = default;
    };

    IdRange(uint32_t first, uint32_t last) : first_(first), last_(last) {}
    Iterator begin() const { return {first_}; }
    Iterator end() const { return {last_}; }

private:
    uint32_t first_, last_;
};

template <class IdType, class T>
class IdVector {
public:
    IdVector() = default;
    explicit IdVector(uint32_t count, const T& value = T()) : items_(count, value) {}

    IdType push(T item) {
        items_.push_back(std::move(item));
        return IdType(size() - 1);
    }
    T& operator[](IdType id) {
        assert(id.index < items_.size());
        return items_[id.index];
    }
    const T& operator[](IdType id) const {
        assert(id.index < items_.size());
        return items_[id.index];
    }

    uint32_t size() const { return size32(items_); }
    bool empty() const { return items_.empty(); }
    void resize(uint32_t count, const T& value = T()) { items_.resize(count, value); }
    void reserve(uint32_t count) { items_.reserve(count); }
    void pop() { items_.pop_back(); }
    /// Drops the items from `first` on.
    void truncate(IdType first) { items_.truncate(first.index); }
    /// Lets `count` more items be pushed without growing.
    void make_room(uint32_t count) { items_.make_room(count); }
    IdRange<IdType> ids() const { return {0, size()}; }
    auto begin() { return items_.begin(); }
    auto end() { return items_.end(); }
    auto begin() const { return items_.begin(); }
    auto end() const { return items_.end(); }

private:
    std::conditional_t<std::is_trivially_copyable_v<T>, PlainVector<T>, std::vector<T>> items_;
};

}  // namespace umber
