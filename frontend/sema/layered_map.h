#pragma once

#include "ir/support/hash_index.h"

namespace umber::sema {

/// A `WordMap` that extends another without changing it. Inserting invalidates pointers to values.
template <class T>
class LayeredMap {
public:
    void extend(const LayeredMap& base) { base_ = &base.own_; }

    const T* find(uint64_t key) const {
        const T* value = own_.find(key);
        return value != nullptr || base_ == nullptr ? value : base_->find(key);
    }

    /// An entry of the base is copied first.
    T& operator[](uint64_t key) {
        const size_t size = own_.size();
        T& value = own_[key];
        if (own_.size() != size && base_ != nullptr) {
            if (const T* inherited = base_->find(key)) value = *inherited;
        }
        return value;
    }

    template <class Visit>
    void for_each_value(Visit visit) const {
        for (const auto& [key, value] : own_) visit(value);
        if (base_ == nullptr) return;
        for (const auto& [key, value] : *base_) {
            if (own_.find(key) == nullptr) visit(value);
        }
    }

private:
    const WordMap<T>* base_ = nullptr;
    WordMap<T> own_;
};

}  // namespace umber::sema
