local function setOnStrums(strums: any, field: string, value: any)
	for i = 1, strums.length do
		strums.members[i][field] = value
	end
end
