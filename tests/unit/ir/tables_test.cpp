#include <gtest/gtest.h>

#include <numeric>

#include "ir/module.h"
#include "ir/value_table.h"

namespace umber::ir {
namespace {

TEST(PlainVector, AppendsItsOwnItemsWhileGrowing) {
    PlainVector<uint32_t> items;
    items.push_back(1);
    items.push_back(2);
    for (int doubling = 0; doubling < 10; ++doubling) items.append(items);
    ASSERT_EQ(items.size(), 2048U);
    for (uint32_t index = 0; index < items.size(); ++index) ASSERT_EQ(items[index], index % 2 + 1);

    PlainVector<uint32_t> copy = items;
    items.resize(1);
    items.resize(3, 7);
    EXPECT_EQ(std::accumulate(items.begin(), items.end(), 0U), 15U);
    EXPECT_EQ(std::accumulate(copy.begin(), copy.end(), 0U), 3072U);
    copy = std::move(items);
    EXPECT_EQ(copy.size(), 3U);
}

TEST(WordMap, FindsEveryKeyAtEverySize) {
    WordMap<uint32_t> map;
    for (uint32_t count = 0; count < 80; ++count) {
        for (uint32_t key = 0; key < count; ++key) {
            const uint32_t* value = map.find(pair_key(key, 5));
            ASSERT_TRUE(value != nullptr && *value == key) << key << " of " << count;
        }
        ASSERT_EQ(map.find(pair_key(count, 5)), nullptr);
        map[pair_key(count, 5)] = count;
    }
}

TEST(ValueTable, ForgetsTheLatestEntriesAfterGrowing) {
    ValueTable table;
    const auto find_or_add = [&](uint32_t key, uint32_t inst) {
        return table.find_or_add(key % 97 << 25, InstId(inst), [&](InstId other) { return other.index == key; }).index;
    };
    for (uint32_t key = 0; key < 500; ++key) ASSERT_EQ(find_or_add(key, key), key);
    table.forget_from(InstId(300));
    for (uint32_t key = 0; key < 500; ++key) ASSERT_EQ(find_or_add(key, 1000 + key), key < 300 ? key : 1000 + key);
}

TEST(TypeTable, ALayerSharesTheDerivedTypesOfItsBase) {
    TypeTable base;
    const TypeId vector = base.vector(TypeTable::kF32, 3);
    const TypeId pointer = base.pointer(vector);
    TypeTable layer(&base);
    EXPECT_EQ(layer.pointer(layer.vector(layer.floating(32), 3)), pointer);
    EXPECT_EQ(layer.size(), base.size());
    EXPECT_NE(layer.vector(TypeTable::kU32, 2), layer.address());
    EXPECT_EQ(layer[layer.pointer(pointer)].element, pointer);
}

}  // namespace
}  // namespace umber::ir
