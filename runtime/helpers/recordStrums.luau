-- Sets defaultPlayerStrumX0 to defaultOpponentStrumY3, which are 0 until the receptors exist.
local function recordStrums()
	for _, side in { 'Player', 'Opponent' } do
		local strums = game[string.lower(side) .. 'Strums']
		for i = 0, 3 do
			local receptor = strums and strums.members[i + 1]
			_G['default' .. side .. 'StrumX' .. i] = receptor and receptor.x or 0
			_G['default' .. side .. 'StrumY' .. i] = receptor and receptor.y or 0
		end
	end
end
recordStrums()
