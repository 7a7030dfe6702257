-- An editing session through Neovim's own commands, on the files that neovim_test.py writes.
local PATIENCE_MS = 120000

local function wait_for(what, condition)
    assert(vim.wait(PATIENCE_MS, condition, 5), "waited in vain for " .. what)
end

local function expect(found, wanted)
    assert(vim.deep_equal(found, wanted), "expected " .. vim.inspect(wanted) .. ", found " .. vim.inspect(found))
end

local function go_to(buffer, pattern)
    vim.api.nvim_set_current_buf(buffer)
    vim.fn.cursor(1, 1)
    assert(vim.fn.search(pattern) > 0, "there is no " .. pattern)
end

local function text_under(diagnostic)
    return vim.fn.getline(diagnostic.lnum + 1):sub(diagnostic.col + 1, diagnostic.end_col)
end

local function complete_a_field(main)
    go_to(main, [[lamp\.\zspowr]])
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    vim.api.nvim_buf_set_text(main, row - 1, column, row - 1, column + #"powr", { "po" })
    vim.api.nvim_win_set_cursor(0, { row, column + #"po" })
    local replies = vim.lsp.buf_request_sync(main, "textDocument/completion", vim.lsp.util.make_position_params(), PATIENCE_MS)
    local _, reply = next(replies)
    local offered = vim.tbl_filter(function(item) return vim.startswith(item.label, "po") end, reply.result.items)
    expect(#offered, 1)
    vim.api.nvim_buf_set_text(main, row - 1, column, row - 1, column + #"po", { offered[1].label })
end

local function hover_text(main)
    go_to(main, [[sun\.\zspower]])
    vim.lsp.buf.hover()
    wait_for("a hover", function() return #vim.api.nvim_list_wins() == 2 end)
    local float = vim.api.nvim_list_wins()[2]
    local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(float), 0, -1, true)
    vim.api.nvim_win_close(float, true)
    return table.concat(lines, "\n")
end

local function expect_definition(main, pattern, file, word)
    go_to(main, pattern)
    vim.lsp.buf.definition()
    wait_for("a jump", function() return vim.api.nvim_get_current_buf() ~= main end)
    expect({ vim.fn.expand("%:t"), vim.fn.expand("<cword>") }, { file, word })
end

local function session()
    vim.o.hidden = true
    local main = vim.api.nvim_get_current_buf()
    local status
    local client = vim.lsp.start_client({
        cmd = { vim.env.UMBER, "lsp" },
        root_dir = vim.fn.getcwd(),
        on_exit = function(code) status = code end,
    })
    vim.lsp.buf_attach_client(main, client)

    wait_for("a diagnostic", function() return #vim.diagnostic.get(main) > 0 end)
    local problems = vim.diagnostic.get(main)
    expect({ #problems, problems[1].code, text_under(problems[1]) }, { 1, "E0609", "powr" })

    complete_a_field(main)
    wait_for("the diagnostic to go", function() return #vim.diagnostic.get(main) == 0 end)

    local shown = hover_text(main)
    for _, words in ipairs({ "power: f32", "offset 0, size 4 (uniform buffer, std140)", "In watts." }) do
        assert(shown:find(words, 1, true), shown)
    end

    expect_definition(main, [[lights::\zslamp]], "lights.umb", "lamp")
    expect_definition(main, "normalize", "vector.umb", "normalize")

    go_to(main, [[sun\.\zspower]])
    vim.lsp.buf.rename("watts")
    wait_for("the rename", function() return vim.fn.search("watts", "nw") > 0 end)
    vim.cmd("wall")

    vim.lsp.stop_client(client)
    wait_for("the server to end", function() return status ~= nil end)
    expect(status, 0)
end

local succeeded, problem = xpcall(session, debug.traceback)
if not succeeded then io.stderr:write(problem, "\n") end
vim.cmd(succeeded and "quitall!" or "cquit")
