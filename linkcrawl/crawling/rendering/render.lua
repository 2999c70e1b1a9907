-- Run the scripts of a page that the crawler has fetched. Splash calls `main`.
-- No request leaves Splash: each is answered from `args.loaded`, or reported as missing.

-- After a miss, the page gets this many steps to ask for whatever else it needs at once.
local STEPS_AFTER_A_MISS = 2
local FONTS = {"%.woff2?$", "%.[to]tf$", "%.eot$"}

-- Splash's sandbox has `string.find`, but no `match` or `gsub`.
local function before(text, pattern)
  return string.sub(text, 1, (string.find(text, pattern) or 0) - 1)
end

local function is_font(url)
  for _, pattern in ipairs(FONTS) do
    if string.find(before(url, "%?"), pattern) then return true end
  end
  return false
end

-- A time or a random number that only defeats caches differs from one rendering to the next.
local function without_long_numbers(url)
  local first, last = string.find(url, "%d%d%d%d%d%d%d%d%d%d%d+")
  if not first then return url end
  return string.sub(url, 1, first - 1) .. "0" .. without_long_numbers(string.sub(url, last + 1))
end

local function find_loaded(url, loaded, used)
  for _, each in ipairs(loaded) do
    if each.url == url then return each end
  end
  for _, each in ipairs(loaded) do
    local alike = not each.earlier and without_long_numbers(each.url) == without_long_numbers(url)
    if alike and not used[each.url] then return each end
  end
end

-- Says whether the request has been answered.
local function answer(request, args, result)
  local url = before(request.url, "#")
  if not string.find(url, "^https?://") then
    return string.find(url, "^data:") or string.find(url, "^about:")
  end
  if request.method ~= "GET" then
    result.not_get = true
    return false
  end
  local found = find_loaded(url, args.loaded, result.used)
  if not found then
    if not is_font(url) then result.missing[url] = {url = url, headers = request.headers} end
    return false
  end
  result.used[found.url] = true
  if found.data then request:set_url(found.data) end
  return found.data
end

local WRITE = "function (html) { document.open(); document.write(html); document.close(); }"

-- Frames and submitted forms are locked out like the page itself, but they do not move it.
local MOVES_PAGE = [[
  function (url) {
    var others = document.querySelectorAll("iframe, frame, form[method=post]");
    for (var i = 0; i < others.length; i++) {
      if ((others[i].src || others[i].action) === url) return false;
    }
    return /^https?:/.test(url) && url.split("#")[0] !== location.href.split("#")[0];
  }
]]

function main(splash, args)
  local result = {missing = {}, used = {}, not_get = false, state = "building"}
  splash.images_enabled = false
  splash.media_source_enabled = false
  splash:set_viewport_size(args.width, args.height)
  splash:set_user_agent(args.user_agent)
  splash:init_cookies(args.cookies)

  splash:on_request(function(request)
    -- Splash would swallow an error here, and send the request.
    local worked, answered = pcall(answer, request, args, result)
    if not (worked and answered) then request:abort() end
  end)

  local locked_out = {}
  splash:on_navigation_locked(function(request) table.insert(locked_out, request.url) end)

  -- An empty page comes first, so that navigation is locked before any script of the real one.
  local mime_type = "text/html; charset=" .. args.encoding
  assert(splash:set_content{data = "<html></html>", mime_type = mime_type, baseurl = args.url})
  splash:lock_navigation()
  splash:jsfunc(args.replay)(args.replies)
  splash:runjs(args.watch)

  local steps_left = STEPS_AFTER_A_MISS
  splash:with_timeout(function()
    splash:jsfunc(WRITE)(args.html)
    while result.state == "building" and not result.moved_to and steps_left > 0 do
      splash:wait(args.step_seconds)
      result.state = splash:evaljs(args.step)
      if args.may_load and next(result.missing) then steps_left = steps_left - 1 end
      while #locked_out > 0 and not result.moved_to do
        local url = table.remove(locked_out, 1)
        if splash:jsfunc(MOVES_PAGE)(url) then result.moved_to = url end
      end
    end
  end, args.render_timeout)

  local data = splash:evaljs("linkcrawlData")
  for url, wanted in pairs(result.missing) do wanted.static = not data[url] end
  if not result.moved_to then result.page = splash:evaljs("linkcrawl.html()") end
  return result
end
