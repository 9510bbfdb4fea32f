local function trimmed(text: string): string
	return string.match(text, '^%s*(.-)%s*$') or ''
end
