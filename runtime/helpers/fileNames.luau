local function fileNames(folder: string): { string }
	return if FileSystem.exists(folder) then plain(FileSystem.readDirectory(folder)) else {}
end
