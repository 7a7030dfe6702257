#pragma once

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace umber {

/// A vector of trivially copyable items. It is two words, starts with room for more than one item, and can be filled
/// without a test for each.
template <class T>
class PlainVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    using value_type = T;

    PlainVector() = default;
    explicit PlainVector(uint32_t count, T value = T()) { resize(count, value); }
    PlainVector(const PlainVector& other) {
        if (!other.empty()) reallocate(other.size_, other);
    }
    PlainVector(PlainVector&& other) noexcept { swap(other); }
    PlainVector& operator=(PlainVector other) noexcept {
        swap(other);
        return *this;
    }
    ~PlainVector() {
        if (data_ != nullptr) ::operator delete(data_);
    }

    void push_back(T item) {
        if (size_ == capacity_) grow(1);
        new (data_ + size_++) T(item);
    }
    /// `items` may be part of this vector.
    void append(std::span<const T> items) {
        const auto count = static_cast<uint32_t>(items.size());
        if (count > capacity_ - size_) return reallocate(grown_capacity(count), items);
        T* target = extend(count);
        for (const T& item : items) new (target++) T(item);
    }
    /// Adds `count` items, which the caller must write.
    T* extend(uint32_t count) {
        make_room(count);
        return data_ + std::exchange(size_, size_ + count);
    }
    /// Lets `count` more items be added without growing.
    void make_room(uint32_t count) {
        if (count > capacity_ - size_) grow(count);
    }
    void reserve(uint32_t count) {
        if (count > capacity_) reallocate(count, {});
    }
    void resize(uint32_t count, T value = T()) {
        if (count <= size_) return truncate(count);
        const uint32_t added = count - size_;
        T* first = extend(added);
        for (T* target = first; target != first + added; ++target) new (target) T(value);
    }
    void truncate(uint32_t count) {
        assert(count <= size_);
        size_ = count;
    }
    void pop_back() { truncate(size_ - 1); }
    void clear() { size_ = 0; }

    uint32_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T* data() { return data_; }
    const T* data() const { return data_; }
    T* begin() { return data_; }
    T* end() { return data_ + size_; }
    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    T& back() { return (*this)[size_ - 1]; }
    const T& back() const { return (*this)[size_ - 1]; }
    T& operator[](size_t index) {
        assert(index < size_);
        return data_[index];
    }
    const T& operator[](size_t index) const {
        assert(index < size_);
        return data_[index];
    }

private:
    static constexpr size_t kItemBytes = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    static constexpr uint32_t kFirstCapacity = std::max<size_t>(4, 128 / kItemBytes);

    void swap(PlainVector& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }
    uint32_t grown_capacity(uint32_t added) const {
        return std::max(size_ + added, std::max(2 * capacity_, kFirstCapacity));
    }
    [[gnu::noinline]] void grow(uint32_t added) { reallocate(grown_capacity(added), {}); }
    [[gnu::noinline]] void reallocate(uint32_t capacity, std::span<const T> appended) {
        T* const old = std::exchange(data_, static_cast<T*>(::operator new(capacity* kItemBytes)));
        if (size_ != 0) std::memcpy(static_cast<void*>(data_), old, size_ * kItemBytes);
        if (!appended.empty()) std::memcpy(static_cast<void*>(data_ + size_), appended.data(), appended.size_bytes());
        if (old != nullptr) ::operator delete(old);
        size_ += static_cast<uint32_t>(appended.size());
        capacity_ = capacity;
    }

    T* data_ = nullptr;
    uint32_t size_ = 0;
    uint32_t capacity_ = 0;
};

}  // namespace umber
