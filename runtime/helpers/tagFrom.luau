-- A proxy drops a blank key, so a sprite for a blank event value needs a name.
local function tagFrom(value: string): string
	return if value == '' then 'untagged' else value
end
