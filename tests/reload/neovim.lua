-- Works as a user would, and prints what Neovim showed at each step as JSON.
local patience = tonumber(vim.env.PATIENCE_MS)
local seen = {}

local function diagnostics(code)
  local function matching()
    return vim.tbl_filter(function(each) return each.code == code end, vim.diagnostic.get(0))
  end
  assert(vim.wait(patience, function() return #matching() > 0 end, 5), 'no ' .. code)
  return vim.tbl_map(function(each)
    local line = vim.api.nvim_buf_get_lines(0, each.lnum, each.lnum + 1, true)[1]
    return { line = each.lnum + 1, text = line:sub(each.col + 1, each.end_col), message = each.message }
  end, matching())
end

local function virtual_text()
  local texts = {}
  for _, namespace in pairs(vim.api.nvim_get_namespaces()) do
    for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
      table.insert(texts, vim.inspect({ mark[4].virt_text, mark[4].virt_lines }))
    end
  end
  return table.concat(texts)
end

local function work()
  vim.cmd('edit ' .. vim.fn.fnameescape(vim.env.SHADER))
  seen.hints = diagnostics('optimized-away')
  seen.lens = vim.wait(patience, function()
    vim.cmd('redraw')
    return virtual_text():find('with what it inlines') ~= nil
  end, 5)

  vim.cmd('%s/sin(uv.x)/oops/')
  seen.errors = diagnostics('compile-error')

  vim.cmd('%s/oops/cos(uv.x)/ | %s/0, 1)/wasted, 1)/ | write')
  assert(vim.wait(patience, function() return #vim.diagnostic.get(0) == 0 end, 5), 'the diagnostics stay')
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 8, character = 0 } }
  seen.hover = vim.lsp.buf_request_sync(0, 'textDocument/hover', params, patience)[1].result.contents.value
  assert(vim.wait(patience, function() return vim.fn.filereadable('published') == 1 end, 5), 'nothing is published')
end

local worked, failure = pcall(work)
io.stdout:write(vim.json.encode(worked and seen or { failure = failure }), '\n')
vim.cmd('qall!')
