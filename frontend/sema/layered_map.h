#pragma once

#include "ir/support/hash_index.h"

namespace umber::sema {

/// A `WordMap` that extends another without changing it. Inserting invalidates pointers to values.
template <class T>
class LayeredMap {
public:
    void extend(const LayeredMap& base) { base_ = &base; }

    const T* find(uint64_t key) const {
        for (const LayeredMap* layer = this; layer != nullptr; layer = layer->base_) {
            if (const T* value = layer->own_.find(key)) return value;
        }
        return nullptr;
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
        for (const LayeredMap* layer = this; layer != nullptr; layer = layer->base_) {
            for (const auto& [key, value] : layer->own_) {
                if (find(key) == &value) visit(value);
            }
        }
    }

private:
    const LayeredMap* base_ = nullptr;
    WordMap<T> own_;
};

}  // namespace umber::sema
