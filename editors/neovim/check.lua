-- Tries the set-up lines of docs/editors.md in a real Neovim. From the repository, with lscriptc on the PATH:
--   nvim --clean --headless -l editors/neovim/check.lua

local manual = table.concat(vim.fn.readfile('docs/editors.md'), '\n')
assert(load(assert(manual:match('```lua\n(.-)```'))))()

local mod = vim.fn.tempname() .. '/My Mod'
vim.fn.mkdir(mod .. '/scripts', 'p')

local function wait_for(what, condition)
  assert(vim.wait(60000, condition, 10), 'never happened: ' .. what)
  print('ok: ' .. what)
end

local function open(name, lines)
  vim.fn.writefile(lines, mod .. '/scripts/' .. name)
  vim.cmd.edit(vim.fn.fnameescape(mod .. '/scripts/' .. name))
  wait_for('the server attaches to ' .. name, function() return vim.lsp.get_clients({ bufnr = 0 })[1] ~= nil end)
end

local function line(number)
  return vim.fn.getline(number)
end

local function apply(title)
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) ~= nil end })
end

--- Waits until the server offers `label` at the end of a line that is typed at `number`.
local function expect_completion(number, typed, label)
  vim.fn.append(number - 1, typed .. ' ')
  vim.api.nvim_win_set_cursor(0, { number, #typed })
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local items = {}
  local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:request('textDocument/completion', position, function(_, result) items = result end, vim.fn.bufnr())
  wait_for(typed .. ' completes to ' .. label, function()
    return vim.iter(items):any(function(item) return item.label == label end)
  end)
  vim.fn.deletebufline('%', number)
end

local prefix = "  debugPrint('你好😀') setProperty('dad."
open('fade.lua', { 'function onCreatePost()', prefix .. "alhpa', 0.5)", 'end' })
wait_for('a diagnostic starts at the misspelt field', function()
  local first = vim.diagnostic.get(0)[1]
  return first and first.code == 'unknown-field' and first.lnum == 1 and first.col == #prefix
end)

vim.api.nvim_win_set_cursor(0, { 2, #prefix })
apply('alpha')
wait_for('the fix corrects it', function() return line(2) == prefix .. "alpha', 0.5)" end)
wait_for('the diagnostic goes', function() return #vim.diagnostic.get(0) == 0 end)

expect_completion(3, prefix, 'scrollFactor')

vim.cmd.write()
apply('Migrate')
wait_for('the migrated file opens', function() return vim.bo.filetype == 'lscript' end)
assert(vim.uv.fs_stat(mod .. '/scripts/fade.lua.bak'), 'the original is not backed up')

open('pose.lscript', { 'function onBeatHit()', 'end' })
expect_completion(2, '  game.dad:', 'playAnim')
