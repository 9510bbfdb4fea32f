-- In .lua, print wrote to the console only. Here it would show on screen.
local function consolePrint(...: any) end
