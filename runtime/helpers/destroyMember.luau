local function destroyMember(group: any, position: number)
	local member = group.members[position]
	member:kill()
	group:remove(member, true)
	member:destroy()
end
