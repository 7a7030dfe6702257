#include "tools/bench/editing.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "ir/support/format.h"
#include "tools/bench/timing.h"
#include "tools/lib/files.h"
#include "tools/lsp/channel.h"
#include "tools/lsp/serve.h"
#include "tools/lsp/text.h"
#include "tools/lsp/uri.h"

namespace umber::bench {
namespace {

using nlohmann::json;

constexpr size_t kPackageLines = 5000;
constexpr std::string_view kEditedLine = "    spark.color = ";

std::string part_of_package(const std::string& name) {
    FileContents contents = umber::read_file("tools/bench/editing/" + name, 1 << 20);
    if (contents.error != 0) throw std::runtime_error("cannot read tools/bench/editing/" + name);
    return std::move(contents.bytes);
}

std::string with_replaced(std::string text, std::string_view old, std::string_view replacement) {
    return text.replace(text.find(old), old.size(), replacement);
}

/// Gives the number of lines.
size_t write_package(const ScratchFolder& folder, size_t least_lines) {
    const std::string effect = part_of_package("effect.umb");
    std::string root = part_of_package("lib.umb");
    size_t lines = lsp::Text(root).line_count() - 1;
    for (size_t copy = 0; copy == 0 || lines < least_lines; ++copy, lines += lsp::Text(effect).line_count()) {
        root += format("pub mod effect_{};\n", copy);
        std::ofstream(folder / format("effect_{}.umb", copy))
            << with_replaced(with_replaced(effect, "SEED: u32 = 0", format("SEED: u32 = {}", copy)), "fn update",
                             format("fn update_{}", copy));
    }
    std::ofstream(folder / "lib.umb") << root;
    std::ofstream(folder / "umber.toml") << "[package]\nname = \"effects\"\n";
    return lines;
}

std::array<int, 2> open_pipe() {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) throw std::runtime_error("cannot make a pipe");
    return ends;
}

/// An editor with one file open, and the server on a thread of its own at the end of two pipes.
class TypingSession {
public:
    explicit TypingSession(const std::string& path)
        : uri_(lsp::file_uri_of(std::filesystem::absolute(path).string())),
          text_(umber::read_file(path, 1 << 20).bytes),
          server_([this] { lsp::serve(requests_[0], replies_[1], {}); }) {
        request("initialize", json::object());
        send({{"method", "textDocument/didOpen"}, {"params", {{"textDocument", {{"uri", uri_}, {"text", text_}}}}}});
        receive();
    }
    TypingSession(const TypingSession&) = delete;
    TypingSession& operator=(const TypingSession&) = delete;
    ~TypingSession() {
        ::close(requests_[1]);
        server_.join();
        for (const int end : {requests_[0], replies_[0], replies_[1]}) ::close(end);
    }

    /// Makes the file what it was with `typed` before the edited line, and leaves the cursor after that.
    void type(const std::string& typed) {
        const size_t line = text_.find(kEditedLine);
        const std::string text = text_.substr(0, line) + typed + "\n" + text_.substr(line);
        cursor_ = lsp::Text(text).position_of(static_cast<uint32_t>(line + typed.size()));
        send({{"method", "textDocument/didChange"},
              {"params", {{"textDocument", {{"uri", uri_}}}, {"contentChanges", json::array({{{"text", text}}})}}}});
    }

    size_t wait_for_diagnostics() { return receive().at("params").at("diagnostics").size(); }

    json ask(const std::string& method) {
        return request(method, {{"textDocument", {{"uri", uri_}}},
                                {"position", {{"line", cursor_.line}, {"character", cursor_.character}}}});
    }

private:
    void send(const json& message) { channel_.send(message.dump()); }
    json receive() { return json::parse(channel_.receive().body); }

    json request(const std::string& method, const json& params) {
        send({{"id", 1}, {"method", method}, {"params", params}});
        json reply;
        while (!reply.contains("id")) reply = receive();
        return reply.at("result");
    }

    std::array<int, 2> requests_ = open_pipe();
    std::array<int, 2> replies_ = open_pipe();
    lsp::Channel channel_{replies_[0], requests_[1]};
    std::string uri_;
    std::string text_;
    lsp::Position cursor_;
    std::thread server_;
};

}  // namespace

std::string editing_table(unsigned rounds, unsigned shrink) {
    const ScratchFolder folder;
    const size_t lines = write_package(folder, kPackageLines / shrink);
    TypingSession session(folder / "effect_0.umb");
    // `is_answered` waits for the answer, and tells whether it is the right one.
    const auto row = [&](std::string_view name, std::string_view typed, const auto& is_answered) {
        std::vector<double> samples(rounds);
        for (unsigned round = 0; round < rounds; ++round) {
            samples[round] = seconds([&] {
                session.type(format("    spark.age += {}.0 * {}", round, typed));
                if (!is_answered()) throw std::runtime_error(format("the server's answer is wrong: {}", name));
            });
        }
        return format("| {} | {:.1f} | {:.1f} |\n", name, 1000 * median(samples), 1000 * std::ranges::max(samples));
    };
    std::string table = format(
        "### An edit in a package of {} lines (ms)\n\n| From the change to | Median | Worst |\n|---|--:|--:|\n", lines);
    table +=
        row("Diagnostics, when there are none", "frame.time;", [&] { return session.wait_for_diagnostics() == 0; });
    table += row("Diagnostics, when `cfg(test)` takes a second check", "cfg!(test) as f32;",
                 [&] { return session.wait_for_diagnostics() == 0; });
    table += row("Diagnostics, with an error", "frame.tim;", [&] { return session.wait_for_diagnostics() == 1; });
    table += row("Diagnostics and completions", "frame.",
                 [&] { return session.ask("textDocument/completion").at("items").at(0).at("label") == "view_proj"; });
    return table +
           row("Diagnostics and a hover", "frame", [&] { return !session.ask("textDocument/hover").is_null(); });
}

}  // namespace umber::bench
