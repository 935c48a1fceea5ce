-- Does what an author would in the open file, and prints as JSON what Neovim then holds.

local function wait_for(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end), "no diagnostics came")
end

local function session()
  local seen = {}
  wait_for(1)
  local slip = vim.diagnostic.get(0)[1]
  seen.underlined = vim.api.nvim_buf_get_text(0, slip.lnum, slip.col, slip.end_lnum, slip.end_col, {})[1]
  vim.api.nvim_win_set_cursor(0, { slip.lnum + 1, slip.col })

  local function mark() return (vim.lsp.inlay_hint.get({ bufnr = 0 })[1] or { inlay_hint = {} }).inlay_hint.label end
  assert(vim.wait(60000, function() return mark() ~= nil end), "no mark came")
  seen.mark = mark()

  local client = vim.lsp.get_clients({ name = "derivations" })[1]
  local at = vim.lsp.util.make_position_params(0, client.offset_encoding)
  seen.hover = client:request_sync("textDocument/hover", at, 60000).result.contents.value

  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
  wait_for(0)
  seen.fixed = vim.api.nvim_get_current_line()

  vim.api.nvim_buf_set_lines(0, -1, -1, false, { "", "$$a + a = 3a$$" })
  wait_for(1)
  seen.typed = vim.diagnostic.get(0)[1].lnum
  return seen
end

local ok, seen = pcall(session)
io.stdout:write(vim.json.encode(seen))
vim.cmd(ok and "qall!" or "cquit!")
