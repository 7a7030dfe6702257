#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>

namespace umber {

/// A vector of trivially copyable items that needs no heap until it holds more than `N`.
template <class T, size_t N = 8>
class SmallVector {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    using value_type = T;

    SmallVector() {}  // NOLINT(modernize-use-equals-default): `= default` would zero the storage.
    SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
    explicit SmallVector(std::span<const T> items) { append(items); }
    SmallVector(size_t count, const T& value) { resize(count, value); }
    SmallVector(const SmallVector& other) { append(other); }
    SmallVector& operator=(const SmallVector& other) {
        if (this == &other) return *this;
        clear();
        append(other);
        return *this;
    }
    ~SmallVector() { release(); }

    void push_back(T item) {
        if (size_ == capacity_) grow(size_ + 1);
        new (data_ + size_++) T(item);
    }
    /// `items` must not be part of this vector.
    void append(std::span<const T> items) {
        if (size_ + items.size() > capacity_) grow(size_ + items.size());
        T* target = data_ + size_;
        size_ += items.size();
        for (const T& item : items) new (target++) T(item);
    }
    void resize(size_t count, T value = T()) {
        while (size_ < count) push_back(value);
        size_ = count;
    }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }

    size_t size() const { return size_; }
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

    [[gnu::noinline]] void grow(size_t needed) {
        const size_t capacity = needed > 2 * capacity_ ? needed : 2 * capacity_;
        void* bigger = ::operator new(capacity* kItemBytes);
        std::memcpy(bigger, data_, size_ * kItemBytes);
        release();
        data_ = static_cast<T*>(bigger);
        capacity_ = capacity;
    }
    void release() {
        if (capacity_ != N) ::operator delete(data_);
    }

    alignas(T) std::byte storage_[N * kItemBytes];
    T* data_ = reinterpret_cast<T*>(storage_);
    size_t size_ = 0;
    size_t capacity_ = N;
};

}  // namespace umber
