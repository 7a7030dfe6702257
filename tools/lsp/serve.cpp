// Messages are handled one at a time, in order. Diagnostics go out when the input has run dry, so that a burst of
// keystrokes costs one check, and before any reply, so that a reply is never newer than they are.
#include "tools/lsp/serve.h"

#include <charconv>

#include "tools/lsp/channel.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/uri.h"

namespace umber::lsp {
namespace {

struct RequestHandler {
    std::string_view method;
    Json (*answer)(Workspace&, const Json&);
};

constexpr RequestHandler kRequestHandlers[] = {
    {"textDocument/hover", hover},
    {"textDocument/definition", definition},
    {"textDocument/typeDefinition", type_definition},
    {"textDocument/references", references},
    {"textDocument/documentHighlight", document_highlights},
    {"textDocument/prepareRename", prepare_rename},
    {"textDocument/rename", rename},
    {"textDocument/completion", completion},
    {"textDocument/signatureHelp", signature_help},
    {"textDocument/documentSymbol", document_symbols},
    {"textDocument/inlayHint", inlay_hints},
    {"textDocument/semanticTokens/full", semantic_tokens},
    {"textDocument/semanticTokens/range", semantic_tokens},
    {"textDocument/formatting", formatting},
    {"textDocument/codeAction", code_actions},
    {"workspace/symbol", workspace_symbols},
};

Json capabilities() {
    Json offered = Json::parse(R"json({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": false}},
        "hoverProvider": true,
        "definitionProvider": true,
        "typeDefinitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "completionProvider": {"triggerCharacters": [".", ":", "["]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "inlayHintProvider": true,
        "semanticTokensProvider": {"full": true, "range": true},
        "documentFormattingProvider": true,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
    })json");
    offered["semanticTokensProvider"]["legend"] = semantic_token_legend();
    return offered;
}

constexpr const char* kWatchRequest = R"json({
    "id": "watch",
    "method": "client/registerCapability",
    "params": {"registrations": [{
        "id": "watch",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": {"watchers": [{"globPattern": "**/*.umb"}, {"globPattern": "**/umber.toml"}]}
    }]}
})json";

/// An editor's text may hold half of a surrogate pair. U+FFFD is as long, so positions stay right.
void replace_lone_surrogates(std::string& json) {
    const auto surrogate_at = [&](size_t at) {
        uint32_t unit = 0;
        if (at + 6 <= json.size() && json.compare(at, 2, "\\u") == 0)
            std::from_chars(&json[at + 2], &json[at + 6], unit, 16);
        return (unit & 0xf800) == 0xd800 ? unit & 0xfc00 : 0;
    };
    for (size_t at = json.find('\\'); at != std::string::npos; at = json.find('\\', at + 2)) {
        if (surrogate_at(at) == 0xd800 && surrogate_at(at + 6) == 0xdc00) {
            at += 6;
        } else if (surrogate_at(at) != 0) {
            json.replace(at, 6, "\\ufffd");
        }
    }
}

/// Null where there is none.
const Json& part_of(const Json& whole, const char* pointer) {
    static const Json kNothing;
    const Json::json_pointer path(pointer);
    return whole.contains(path) ? whole.at(path) : kNothing;
}

/// Calls `work`, and gives what went wrong in it.
template <class Work>
std::optional<Refusal> failure_of(Work work) {
    try {
        work();
        return std::nullopt;
    } catch (const Refusal& refusal) {
        return refusal;
    } catch (const Json::exception& error) {
        return Refusal{ErrorCode::InvalidParams, error.what()};
    } catch (const sema::LimitExceeded& limit) {
        return Refusal{ErrorCode::RequestFailed, limit.message};
    } catch (const std::exception& error) {
        return Refusal{ErrorCode::InternalError, error.what()};
    }
}

class Server {
public:
    Server(Channel channel, const std::vector<std::string>& include_folders)
        : channel_(std::move(channel)), workspace_(include_folders) {}

    bool run() {
        for (bool goes_on = true; goes_on;) {
            if (has_changes_ && !channel_.has_input()) log(failure_of([&] { publish_diagnostics(); }));
            Channel::Frame frame = channel_.receive();
            if (frame.kind == Channel::Frame::Kind::BadHeader)
                refuse(nullptr, {ErrorCode::ParseError, "a message needs a valid `Content-Length`"});
            goes_on = frame.kind == Channel::Frame::Kind::Body ? handle(std::move(frame.body))
                                                               : frame.kind != Channel::Frame::Kind::End;
        }
        if (has_changes_) log(failure_of([&] { publish_diagnostics(); }));
        return state_ == State::ShutDown;
    }

private:
    enum class State : uint8_t { New, Running, ShutDown };

    struct Published {
        Json diagnostics;
        std::string uri;
        Stamp document = 0;
    };

    void send(Json message) {
        message["jsonrpc"] = "2.0";
        channel_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
    }

    void refuse(const Json& id, const Refusal& refusal) {
        send({{"id", id}, {"error", {{"code", static_cast<int>(refusal.code)}, {"message", refusal.message}}}});
    }

    /// A notification has no reply to carry its error.
    void log(const std::optional<Refusal>& failure) {
        constexpr int kError = 1;
        if (failure)
            send({{"method", "window/logMessage"}, {"params", {{"type", kError}, {"message", failure->message}}}});
    }

    /// Returns false for `exit`.
    bool handle(std::string body) {
        replace_lone_surrogates(body);
        const Json message = Json::parse(body, nullptr, false);
        if (message.is_discarded()) {
            refuse(nullptr, {ErrorCode::ParseError, "the message is not JSON"});
            return true;
        }
        const Json &id = part_of(message, "/id"), &method = part_of(message, "/method");
        const Json& params = part_of(message, "/params");
        const bool is_request = id.is_string() || id.is_number();
        if (method.is_null() && (message.contains("result") || message.contains("error"))) return true;
        if (!method.is_string() || !(is_request || id.is_null())) {
            refuse(is_request ? id : Json(),
                   {ErrorCode::InvalidRequest,
                    "a message is an object with a `method`, and perhaps a number or string as `id`"});
            return true;
        }
        const auto& name = method.get_ref<const std::string&>();
        if (name == "exit") return false;
        if (is_request) {
            const auto failure = failure_of([&] { send({{"id", id}, {"result", answer(name, params)}}); });
            if (failure) refuse(id, *failure);
        } else if (state_ == State::Running) {
            log(failure_of([&] { take_note(name, params); }));
        }
        return true;
    }

    Json answer(const std::string& method, const Json& params) {
        if (state_ == State::New && method == "initialize") return initialize(params);
        if (state_ == State::New) throw Refusal{ErrorCode::NotInitialized, "the first request must be `initialize`"};
        if (state_ == State::ShutDown) throw Refusal{ErrorCode::InvalidRequest, "only `exit` can follow `shutdown`"};
        if (method == "initialize") throw Refusal{ErrorCode::InvalidRequest, "the server is initialized already"};
        publish_diagnostics();
        if (method == "shutdown") {
            state_ = State::ShutDown;
            return nullptr;
        }
        const auto* handler = std::ranges::find(kRequestHandlers, method, &RequestHandler::method);
        if (handler == std::end(kRequestHandlers))
            throw Refusal{ErrorCode::MethodNotFound, format("there is no request `{}`", method)};
        Json result = handler->answer(workspace_, params);
        constexpr int kWarning = 2;
        for (const std::string& warning : std::exchange(workspace_.warnings, {}))
            send({{"method", "window/showMessage"}, {"params", {{"type", kWarning}, {"message", warning}}}});
        return result;
    }

    Json initialize(const Json& params) {
        const Json& client = part_of(params, "/capabilities");
        const auto can = [&](const char* pointer) { return part_of(client, pointer) == true; };
        const Json& operations = part_of(client, "/workspace/workspaceEdit/resourceOperations");
        workspace_.client = {
            .nests_symbols = can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            .renames_files = std::find(operations.begin(), operations.end(), "rename") != operations.end(),
            .takes_label_offsets =
                can("/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport"),
            .watches_files = can("/workspace/didChangeWatchedFiles/dynamicRegistration")};
        for (const Json& folder : part_of(params, "/workspaceFolders")) change_folder(folder.at("uri"), true);
        if (workspace_.folders.empty()) change_folder(part_of(params, "/rootUri"), true);
        state_ = State::Running;
        return {{"capabilities", capabilities()}, {"serverInfo", {{"name", "umber"}, {"version", version()}}}};
    }

    void change_folder(const Json& uri, bool is_added) {
        const std::optional<std::string> folder = uri.is_string() ? file_path_of(uri.get<std::string>()) : std::nullopt;
        if (!folder) return;
        workspace_.folders.erase(canonical_folder(*folder));
        if (!is_added) return;
        workspace_.folders.insert(canonical_folder(*folder));
        workspace_.files.learn_spelling(*folder);
    }

    void take_note(const std::string& method, const Json& params) {
        FileSystem& files = workspace_.files;
        if (method == "initialized") {
            if (workspace_.client.watches_files) send(Json::parse(kWatchRequest));
        } else if (method == "textDocument/didOpen") {
            const Json& document = params.at("textDocument");
            files.set_document(document.at("uri").get<std::string>(), version_of(document),
                               Text(document.at("text").get<std::string>()));
        } else if (method == "textDocument/didChange") {
            change_document(params);
        } else if (method == "textDocument/didClose") {
            files.close_document(files.path_of(params.at("textDocument").at("uri").get<std::string>()));
        } else if (method == "workspace/didChangeWorkspaceFolders") {
            for (const Json& folder : params.at("event").at("removed")) change_folder(folder.at("uri"), false);
            for (const Json& folder : params.at("event").at("added")) change_folder(folder.at("uri"), true);
        }
        // After a save, or news of a watched file, the stamps tell what has changed.
        has_changes_ |= !method.starts_with("$/");
    }

    static int64_t version_of(const Json& document) {
        const Json& version = part_of(document, "/version");
        return version.is_number_integer() ? version.get<int64_t>() : 0;
    }

    void change_document(const Json& params) {
        FileSystem& files = workspace_.files;
        const auto uri = params.at("textDocument").at("uri").get<std::string>();
        const auto open = files.documents().find(files.path_of(uri));
        if (open == files.documents().end()) throw Refusal{ErrorCode::InvalidParams, format("`{}` is not open", uri)};
        Text text = *open->second.text;
        for (const Json& change : params.at("contentChanges")) {
            const Json& range = part_of(change, "/range");
            const auto& inserted = change.at("text").get_ref<const std::string&>();
            text = range.is_null()
                       ? Text(inserted)
                       : text.replaced(to_position(range.at("start")), to_position(range.at("end")), inserted);
        }
        files.set_document(uri, version_of(params.at("textDocument")), std::move(text));
    }

    /// Sends what differs from last time, and whatever an edited document has.
    void publish_diagnostics() {
        has_changes_ = false;
        workspace_.refresh();
        FileSystem& files = workspace_.files;
        std::map<std::string, Published> before = std::exchange(published_, {});
        for (auto& [path, diagnostics] : diagnostics_by_file(workspace_)) {
            const auto open = files.documents().find(path);
            const bool is_open = open != files.documents().end();
            const Published& now =
                published_[path] = {std::move(diagnostics), files.uri_of(path), is_open ? open->second.stamp : 0};
            const auto earlier = before.extract(path);
            if (earlier && earlier.mapped().diagnostics == now.diagnostics && earlier.mapped().document == now.document)
                continue;
            if (earlier && earlier.mapped().uri != now.uri) send_diagnostics(earlier.mapped().uri, Json::array());
            send_diagnostics(now.uri, now.diagnostics, is_open ? &open->second : nullptr);
        }
        for (const auto& [path, gone] : before) send_diagnostics(gone.uri, Json::array());
    }

    void send_diagnostics(const std::string& uri, const Json& diagnostics, const Document* document = nullptr) {
        Json params = {{"uri", uri}, {"diagnostics", diagnostics}};
        if (document != nullptr) params["version"] = document->version;
        send({{"method", "textDocument/publishDiagnostics"}, {"params", std::move(params)}});
    }

    Channel channel_;
    Workspace workspace_;
    State state_ = State::New;
    bool has_changes_ = false;
    std::map<std::string, Published> published_;  ///< By path.
};

}  // namespace

bool serve(int input, int output, const std::vector<std::string>& include_folders) {
    bool was_shut_down = false;
    LargeStacks().run([&] { was_shut_down = Server(Channel(input, output), include_folders).run(); });
    return was_shut_down;
}

}  // namespace umber::lsp
