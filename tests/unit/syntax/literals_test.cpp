#include <gtest/gtest.h>

#include <cstdlib>
#include <random>

#include "tests/unit/syntax/harness.h"

namespace umber::syntax {
namespace {

// Short decimals are read by one division, and the rest by the library.
TEST(Literals, FloatsAreRoundedOnce) {
    std::vector<std::string> texts{"1677721.6", "1677721.7", "0.00000001", "0.16777215", "99999999.9", "0.1", "3."};
    std::mt19937 random(1);
    const auto digits = [&](size_t count) {
        std::string text;
        while (text.size() < count) text += static_cast<char>('0' + random() % 10);
        return text;
    };
    while (texts.size() < 5000) texts.push_back(digits(1 + random() % 4) + "." + digits(1 + random() % 8));

    std::string list;
    for (const std::string& text : texts) list += text + ", ";
    Session session;
    session.file("const C: T = [" + list + "];");
    ASSERT_EQ(session.codes(), "");
    const auto elements = session.tree->items[0]->as<ast::ConstItem>().value->as<ast::ArrayExpr>().elements;
    ASSERT_EQ(elements.size(), texts.size());
    for (size_t i = 0; i < texts.size(); ++i) {
        const auto& literal = elements[i]->as<ast::FloatExpr>();
        EXPECT_EQ(literal.value, std::strtod(texts[i].c_str(), nullptr)) << texts[i];
        EXPECT_EQ(literal.single, std::strtof(texts[i].c_str(), nullptr)) << texts[i];
    }
}

}  // namespace
}  // namespace umber::syntax
