#include "tests/passes/random_program.h"

#include <random>
#include <vector>

#include "ir/support/format.h"

namespace umber::passes::test {
namespace {

enum Kind : uint8_t { kWord, kFlag, kLanes, kPair, kItems, kRecord, kKindCount };
constexpr const char* kTypes[] = {"u32", "bool", "uvec2", "Pair", "[u32; 4]", "Record"};
const std::vector<Kind> kMembers[] = {
    {}, {}, {kWord, kWord}, {kWord, kLanes}, {kWord, kWord, kWord, kWord}, {kPair, kItems, kFlag}};

static_assert(kKernelSize == 16, "`@cells` has an element for each invocation");
constexpr const char* kPrologue = R"(uir 1
struct Pair { word: u32, lanes: uvec2 }
struct Record { pair: Pair, items: [u32; 4], flag: bool }
global @out: [u32] storage std430 bind(0, 0)
global @cells: [[u32; 4]; 16] workgroup
fn @hide(%x: u32) -> u32 noinline {
return %x
}
)";
constexpr const char* kEpilogue = R"(fn @main() {
%1: u32 = subgroup_lane
%own: *[u32; 4] = element @cells, %1
store %own, zero([u32; 4])
%0: u32 = call @probe
%2: *u32 = element @out, %1
store %2, %0
}
)";

struct Named {
    std::string name;
    Kind kind;
    bool is_pointer = false;
    bool is_root = false;
};

struct Signature {
    std::vector<Kind> pointers;  ///< After two words.
    Kind result;
};

/// An open construct.
struct Target {
    std::string label;
    std::vector<Kind> results;
    bool is_loop = false;
    std::vector<Kind> carried;  ///< After the counter.
    std::string next_count;
    bool yields_count = false;  ///< Whether `next_count` goes before the results.
    bool has_break = false;
};

class Generator {
public:
    Generator(uint32_t seed, Cooperation cooperation) : random_(seed), cooperation_(cooperation) {}

    std::string run() {
        text_ = kPrologue;
        for (uint32_t count = below(4); count > 0; --count) {
            Signature signature{.result = any_kind()};
            while (one_in(2)) signature.pointers.push_back(any_kind());
            function(signature, one_in(4) ? "noinline" : "", 2);
        }
        function({.result = kWord}, "noinline", 3);
        line("fn @probe() -> u32 noinline {{");
        std::string hash = "0u32";
        for (uint32_t round = 0; round < 4; ++round) {
            std::string first = define(kWord, format("call @hide, {}u32", below(16)));
            std::string second = define(kWord, format("call @hide, {}u32", random_()));
            if (cooperation_ == Cooperation::Subgroups) first = with_lane(first);
            if (cooperation_ != Cooperation::None) second = with_lane(second);
            hash = stir(hash, define(kWord, format("call @f{}, {}, {}", functions_.size() - 1, first, second)));
        }
        line("return {}\n}}", hash);
        text_ += kEpilogue;
        line("entry compute main = @main size({}u32, 1u32, 1u32) interface(@out)", kKernelSize);
        return text_;
    }

private:
    uint32_t below(size_t bound) { return static_cast<uint32_t>(random_() % bound); }
    bool one_in(uint32_t odds) { return below(odds) == 0; }
    Kind any_kind() { return one_in(2) ? kWord : static_cast<Kind>(below(kKindCount)); }
    std::string fresh(char sigil) { return format("{}{}", sigil, name_count_++); }
    std::vector<Kind> some_kinds() {
        std::vector<Kind> kinds(below(3));
        for (Kind& kind : kinds) kind = any_kind();
        return kinds;
    }

    template <class... Arguments>
    void line(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
        text_ += format_arguments(pattern, fmt::make_format_args(arguments...)) + '\n';
    }

    std::string define(Kind kind, const std::string& operation, bool is_pointer = false) {
        scope_.push_back({fresh('%'), kind, is_pointer});
        line("{}: {}{} = {}", scope_.back().name, is_pointer ? "*" : "", kTypes[kind], operation);
        return scope_.back().name;
    }

    std::string stir(const std::string& hash, const std::string& word) {
        const std::string scaled = define(kWord, format("mul {}, 31u32", hash));
        return define(kWord, format("add {}, {}", scaled, word));
    }

    // Values

    std::string constant(Kind kind) {
        if (kind == kWord) return format("{}u32", below(3));
        if (kind == kFlag) return one_in(2) ? "true" : "false";
        std::string members;
        for (const Kind member : kMembers[kind]) members += (members.empty() ? "" : ", ") + constant(member);
        return format("{}({})", kTypes[kind], members);
    }

    /// Favours recent names, so that results are used. Null if there is none.
    const Named* find(Kind kind, bool is_pointer) {
        const Named* found = nullptr;
        for (const Named& named : scope_) {
            if (named.kind == kind && named.is_pointer == is_pointer && (!found || one_in(3))) found = &named;
        }
        return found;
    }

    std::string value(Kind kind) {
        const Named* named = find(kind, false);
        return named && !one_in(8) ? named->name : constant(kind);
    }

    std::string values(const std::vector<Kind>& kinds, std::string list = "") {
        for (const Kind kind : kinds) {
            list += list.empty() ? "" : ", ";
            list += kind <= kFlag && one_in(2) ? constant(kind) : value(kind);
        }
        return list;
    }

    std::string condition() {
        if (one_in(3)) return value(kFlag);
        const std::string bits = define(kWord, format("and {}, {}u32", value(kWord), 1 + below(3)));
        const std::string test = define(kFlag, format("{} {}, 1u32", one_in(2) ? "lt" : "eq", bits));
        return one_in(4) ? define(kFlag, "not " + test) : test;
    }

    void compute() {
        static constexpr const char* kOps[] = {"add", "sub", "mul", "xor", "shr", "min"};
        const Kind kind = any_kind();
        const std::string first = value(kind);
        const std::string second = value(kind);
        if (one_in(5)) {
            define(kind, format("select {}, {}, {}", condition(), first, second));
        } else if (kind == kWord) {
            define(kind, format("{} {}, {}", kOps[below(std::size(kOps))], first, second));
        } else if (kind == kFlag) {
            define(kind, format("{} {}, {}", one_in(2) ? "and" : "or", first, second));
        } else if (one_in(2)) {
            define(kind, "construct " + values(kMembers[kind]));
        } else {
            const uint32_t index = below(kMembers[kind].size());
            define(kind, format("insert {}, {}, {}", first, value(kMembers[kind][index]), index));
        }
    }

    /// Makes a part of the value count towards the result.
    void observe(std::string name, Kind kind) {
        while (kind > kFlag) {
            const uint32_t index = below(kMembers[kind].size());
            kind = kMembers[kind][index];
            name = define(kind, format("extract {}, {}", name, index));
        }
        if (kind == kFlag) name = define(kWord, format("select {}, 5u32, 9u32", name));
        line("store %hash, {}", stir(define(kWord, "load %hash"), name));
    }

    // Cooperation

    std::string lane() {
        std::string name = fresh('%');
        line("{}: u32 = subgroup_lane", name);
        return name;
    }

    std::string with_lane(const std::string& word) { return define(kWord, format("add {}, {}", word, lane())); }

    void meet() {
        if (cooperation_ == Cooperation::Barriers) return line("workgroup_barrier");
        const std::string own_bit = define(kWord, format("shl 1u32, {}", lane()));
        observe(define(kWord, "subgroup_or " + own_bit), kWord);
    }

    /// A loop that invocations leave in different rounds, and a meeting that the optimiser is tempted to move into it.
    void meet_after_loop() {
        const std::string goal = define(kWord, format("and {}, 3u32", with_lane(value(kWord))));
        const std::string label = fresh('^'), counter = fresh('%'), is_found = fresh('%');
        const bool is_left_far = !targets_.empty() && one_in(2);
        const size_t outer_scope = scope_.size();
        line("{}: bool = loop {}({}: u32 = 0u32) {{", is_found, label, counter);
        line("if {} {{", define(kFlag, format("ge {}, 3u32", counter)));
        if (is_left_far) {
            leave_by_break(targets_.back());
        } else {
            line("break {} false", label);
        }
        line("}}");
        line("if {} {{\nbreak {} true\n}}", define(kFlag, format("eq {}, {}", counter, goal)), label);
        line("continue {} {}\n}}", label, define(kWord, format("add {}, 1u32", counter)));
        scope_.resize(outer_scope);
        line("if {} {{", is_found);
        meet();
        line("}}");
        scope_.resize(outer_scope);
    }

    // Memory and calls

    Named variable(Kind kind) {
        const std::string source = value(kind);
        line("store {}, {}", define(kind, "var", true), source);
        scope_.back().is_root = true;
        return scope_.back();
    }

    /// The invocation's share of workgroup memory.
    Named own_cells() {
        define(kItems, "element @cells, " + lane(), true);
        return scope_.back();
    }

    /// A store that is then overwritten, perhaps after a load that may see it.
    void overwrite() {
        const Named target = place();
        line("store {}, {}", target.name, value(target.kind));
        if (one_in(2)) {
            const Named source = place();
            observe(define(source.kind, "load " + source.name), source.kind);
        }
        line("store {}, {}", target.name, value(target.kind));
    }

    Named place() {
        const Kind kind = any_kind();
        const Named* found = find(kind, true);
        const bool is_shared = cooperation_ == Cooperation::Subgroups && one_in(3);
        Named place = is_shared ? own_cells() : found ? *found : variable(kind);
        while (place.kind > kFlag && !one_in(3)) {
            const size_t count = kMembers[place.kind].size();
            const uint32_t index = below(count);
            std::string step = format("field {}, {}", place.name, index);
            if (place.kind == kLanes || place.kind == kItems) {
                const std::string at = one_in(3) ? define(kWord, format("and {}, {}u32", value(kWord), count - 1))
                                                 : format("{}u32", index);
                step = format("element {}, {}", place.name, at);
            }
            define(kMembers[place.kind][index], step, true);
            place = scope_.back();
        }
        return place;
    }

    void call() {
        if (functions_.empty()) return;
        const uint32_t callee = below(functions_.size());
        std::string arguments = values({kWord, kWord}) + ",";
        for (const Kind kind : functions_[callee].pointers) {
            const Named* found = find(kind, true);
            const bool can_pass = found && found->is_root && arguments.find(found->name + ",") == std::string::npos;
            arguments += format(" {},", can_pass ? found->name : variable(kind).name);
        }
        arguments.pop_back();
        const Kind kind = functions_[callee].result;
        const std::string result = define(kind, format("call @f{}, {}", callee, arguments));
        if (!one_in(4)) observe(result, kind);
    }

    // Control flow. Those that return a bool tell whether the region goes on.

    void leave_by_break(Target& target) {
        target.has_break = true;
        line("break {} {}", target.label, values(target.results, target.yields_count ? target.next_count : ""));
    }

    void leave_by_return() { line("return {}", result_ == kWord ? define(kWord, "load %hash") : value(result_)); }

    /// Ends a region, usually in the way that its own construct expects.
    void leave(uint32_t odds_of_going_far) {
        const size_t index = one_in(odds_of_going_far) ? below(targets_.size() + 1) : targets_.size();
        if (index == 0) return leave_by_return();
        Target& target = targets_[index - 1];
        if (!target.is_loop || one_in(index == targets_.size() ? 5 : 2)) return leave_by_break(target);
        line("continue {} {}", target.label, values(target.carried, target.next_count));
    }

    void rest_of_region(uint32_t depth, uint32_t odds_of_going_far = 4) {
        const size_t outer_scope = scope_.size();
        bool goes_on = true;
        for (uint32_t count = one_in(3) ? 0 : below(5); count > 0 && goes_on; --count) goes_on = statement(depth);
        if (goes_on && cooperation_ != Cooperation::None && one_in(6)) meet();
        if (goes_on) leave(odds_of_going_far);
        scope_.resize(outer_scope);
    }

    /// `write` gives everything from the construct's keyword to before its closing brace.
    template <class Write>
    bool construct(const std::vector<Kind>& results, const Write& write) {
        const size_t start = text_.size();
        const size_t outer_scope = scope_.size();
        targets_.push_back({.label = fresh('^'), .results = results});
        write(std::string(targets_.back().label));
        line("}}");
        scope_.resize(outer_scope);
        Target target = targets_.back();
        targets_.pop_back();
        if (!target.has_break) {
            line("unreachable");
            return false;
        }
        if (target.yields_count) target.results.insert(target.results.begin(), kWord);
        std::string definitions;
        for (const Kind kind : target.results) {
            scope_.push_back({fresh('%'), kind});
            definitions += format("{}{}: {}", definitions.empty() ? "" : ", ", scope_.back().name, kTypes[kind]);
        }
        if (!definitions.empty()) text_.insert(start, definitions + " = ");
        return true;
    }

    bool branch(const std::string& test, uint32_t depth) {
        return construct(some_kinds(), [&](const std::string& label) {
            line("if {} {} {{", label, test);
            rest_of_region(depth);
            line("}} else {{");
            rest_of_region(depth);
        });
    }

    /// The selector is below 3 if `is_exhaustive`.
    bool choose(const std::string& selector, bool is_exhaustive, uint32_t depth) {
        return construct(some_kinds(), [&](const std::string& label) {
            line("switch {} {} {{", label, selector);
            for (const char* cases : {"1u32", "0u32, 2u32"}) {
                line("case {} {{", cases);
                rest_of_region(depth);
                line("}}");
            }
            line("default {{");
            if (is_exhaustive) {
                line("unreachable");
            } else {
                rest_of_region(depth);
            }
            line("}}");
        });
    }

    /// Opens the innermost target as a loop, and gives its counter.
    std::string open_loop(const std::string& label, const std::string& first_count) {
        Target& target = targets_.back();
        target.is_loop = true;
        target.carried = some_kinds();
        std::string counter = fresh('%');
        std::string definitions = format("{}: u32 = {}", counter, first_count);
        std::vector<Named> carried;
        for (const Kind kind : target.carried) {
            carried.push_back({fresh('%'), kind});
            definitions += format(", {}: {} = {}", carried.back().name, kTypes[kind], value(kind));
        }
        scope_.insert(scope_.end(), carried.begin(), carried.end());
        line("loop {}({}) {{", label, definitions);
        return counter;
    }

    /// Leaves `target` after three rounds, and gives the next count.
    std::string count(const std::string& counter, Target& target) {
        scope_.push_back({counter, kWord});
        line("if {} {{\n}} else {{", define(kFlag, format("lt {}, 3u32", counter)));
        leave_by_break(target);
        line("}}");
        return define(kWord, format("add {}, 1u32", counter));
    }

    bool loop(uint32_t depth) {
        return construct(some_kinds(), [&](const std::string& label) {
            const std::string counter = open_loop(label, "0u32");
            if (one_in(4)) return search(counter, depth);
            targets_.back().next_count = count(counter, targets_.back());
            rest_of_region(depth, 8);
        });
    }

    /// The body of a loop whose counter an inner loop advances, as with `filter`.
    void search(const std::string& outer_counter, uint32_t depth) {
        const size_t outer = targets_.size() - 1;
        const bool goes_on = construct({}, [&](const std::string& label) {
            const std::string counter = fresh('%');
            line("loop {}({}: u32 = {}) {{", label, counter, outer_counter);
            targets_[outer].next_count = count(counter, targets_[outer]);
            targets_.back() = {
                .label = label, .is_loop = true, .next_count = targets_[outer].next_count, .yields_count = true};
            line("if {} {{", condition());
            leave_by_break(targets_.back());
            line("}}");
            rest_of_region(depth, 8);
        });
        if (!goes_on) return;
        targets_[outer].next_count = scope_.back().name;
        if (cooperation_ != Cooperation::None) meet();
        rest_of_region(depth, 8);
    }

    /// Two tests that leave in the same way.
    void guards() {
        if (targets_.empty()) return;
        const size_t start = text_.size();
        leave_by_break(targets_[below(targets_.size())]);
        const std::string exit = text_.substr(start);
        text_.resize(start);
        const std::string counter = value(kWord);
        const char* comparison = one_in(2) ? "lt" : "ge";
        for (uint32_t guard = 0; guard < 2; ++guard) {
            const std::string test =
                one_in(3) ? condition() : define(kFlag, format("{} {}, {}", comparison, counter, value(kWord)));
            line("if {} {{\n{}{}}}", test, one_in(2) ? "} else {\n" : "", exit);
        }
    }

    /// Nested `if`s whose other arms all yield `fallback`.
    bool nested_tests(const std::string& fallback, uint32_t levels, uint32_t depth) {
        const std::string test = condition();
        return construct({kWord}, [&](const std::string& label) {
            const bool is_busy_if_true = one_in(2);
            targets_.back().has_break = true;
            line("if {} {} {{", label, test);
            if (!is_busy_if_true) line("break {} {}\n}} else {{", label, fallback);
            if (levels == 1) {
                rest_of_region(depth);
            } else if (nested_tests(fallback, levels - 1, depth)) {
                line("break {} {}", label, scope_.back().name);
            }
            if (is_busy_if_true) line("}} else {{\nbreak {} {}", label, fallback);
        });
    }

    bool any_construct(uint32_t depth) {
        switch (below(7)) {
            case 3: return nested_tests(value(kWord), 2, depth);
            case 0: return loop(depth);
            case 1: {
                const bool is_exhaustive = one_in(2);
                return choose(define(kWord, format("rem {}, {}u32", value(kWord), is_exhaustive ? 3 : 4)),
                              is_exhaustive, depth);
            }
            case 2:
                return construct(some_kinds(), [&](const std::string& label) {
                    line("block {} {{", label);
                    rest_of_region(depth);
                });
            default: return branch(condition(), depth);
        }
    }

    /// A construct, and often a branch on its last result.
    bool control(uint32_t depth) {
        if (!any_construct(depth)) return false;
        const Named last = scope_.back();
        if (last.is_pointer || one_in(4)) return true;
        if (last.kind <= kFlag && one_in(4)) {
            const std::string other = value(last.kind);
            const std::string test = last.kind == kFlag ? last.name : define(kFlag, format("ne {}, 1u32", last.name));
            observe(define(last.kind, format("select {}, {}, {}", test, other, constant(last.kind))), last.kind);
        }
        if (last.kind == kFlag) return branch(last.name, depth);
        if (last.kind == kWord && one_in(4)) return choose(last.name, false, depth);
        if (last.kind == kWord && one_in(2)) return branch(define(kFlag, format("eq {}, 1u32", last.name)), depth);
        observe(last.name, last.kind);
        return true;
    }

    bool statement(uint32_t depth) {
        if (cooperation_ != Cooperation::None && one_in(8)) meet();
        if (cooperation_ != Cooperation::None && one_in(16)) meet_after_loop();
        const uint32_t choice = below(depth == 0 ? 7 : 12);
        if (choice >= 7) return control(depth - 1);
        if (choice == 0 && one_in(3)) {
            guards();
        } else if (choice == 0 && one_in(3)) {
            overwrite();
        } else if (choice < 2) {
            compute();
        } else if (choice == 2) {
            call();
        } else if (choice == 3) {
            const Kind kind = any_kind();
            observe(value(kind), kind);
        } else if (const Named target = place(); choice == 4) {
            observe(define(target.kind, "load " + target.name), target.kind);
        } else {
            line("store {}, {}", target.name, value(target.kind));
        }
        return true;
    }

    void function(const Signature& signature, const char* hint, uint32_t depth) {
        scope_ = {{"%a", kWord}, {"%b", kWord}};
        std::string params = "%a: u32, %b: u32";
        for (const Kind kind : signature.pointers) {
            scope_.push_back({fresh('%'), kind, true, true});
            params += format(", {}: *{}", scope_.back().name, kTypes[kind]);
        }
        result_ = signature.result;
        line("fn @f{}({}) -> {} {} {{", functions_.size(), params, kTypes[result_], hint);
        line("%hash: *u32 = var\nstore %hash, %b");
        bool goes_on = true;
        for (uint32_t count = 2 * depth; count > 0 && goes_on; --count) goes_on = statement(depth);
        if (goes_on) leave_by_return();
        line("}}");
        functions_.push_back(signature);
    }

    std::mt19937 random_;
    Cooperation cooperation_;
    std::string text_;
    uint32_t name_count_ = 0;
    std::vector<Signature> functions_;
    std::vector<Named> scope_;
    std::vector<Target> targets_;
    Kind result_ = kWord;
};

}  // namespace

std::string random_program(uint32_t seed) { return Generator(seed, Cooperation::None).run(); }

std::string random_kernel(uint32_t seed, Cooperation cooperation) { return Generator(seed, cooperation).run(); }

}  // namespace umber::passes::test
