local function trimmed(text: any): string
	return string.match(tostring(text or 0), '^%s*(.-)%s*$') or ''
end
