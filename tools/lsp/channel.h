// The protocol's framing: a `Content-Length` header, a blank line, and a body.
#pragma once

#include <string>
#include <string_view>

namespace umber::lsp {

class Channel {
public:
    struct Frame {
        enum class Kind : uint8_t { Body, BadHeader, End };
        Kind kind = Kind::End;
        std::string body;
    };

    Channel(int input, int output) : input_(input), output_(output) {}

    /// Waits for the next. After a bad header or a wrong length, it finds its way to the next good header.
    Frame receive();
    /// Whether more has been sent than has been received.
    bool has_input() const;
    /// Once nobody reads the output, the input counts as ended.
    void send(std::string_view body);

private:
    bool read_more();

    int input_;
    int output_;
    std::string buffer_;
    bool is_broken_ = false;
};

}  // namespace umber::lsp
