vim.bo.commentstring = "// %s"
vim.bo.comments = "s1:/*,mb:*,ex:*/,:///,://!,://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 4
vim.bo.softtabstop = 4
vim.bo.smartindent = true
vim.b.undo_ftplugin = "setlocal commentstring< comments< expandtab< shiftwidth< softtabstop< smartindent<"

local command = vim.g.umber_server or { "umber", "lsp" }
if vim.g.umber_server == false or vim.fn.executable(command[1]) == 0 then
  return
end

local folder = vim.fn.expand("%:p:h")
local manifest = vim.fn.findfile("umber.toml", vim.fn.escape(folder, " ,") .. ";")
local root = manifest == "" and folder or vim.fn.fnamemodify(manifest, ":p:h")
local config = { name = "umber", cmd = command, root_dir = root }
if vim.lsp.start then
  vim.lsp.start(config)
  return
end

-- Neovim 0.7 neither shares a server between buffers nor offers its completions by itself.
-- It lists a server only once that has started, so the ones for each root are remembered here.
local clients = vim.g.umber_clients or {}
if not (clients[root] and vim.lsp.get_client_by_id(clients[root])) then
  clients[root] = vim.lsp.start_client(config)
  vim.g.umber_clients = clients
end
vim.lsp.buf_attach_client(0, clients[root])
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"
