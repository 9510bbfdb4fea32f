import('backend.CustomFadeTransition')
import('backend.MusicBeatState')
import('flixel.addons.transition.FlxTransitionableState')
import('states.menu.FreeplayState')
import('states.menu.StoryMenuState')
local function leaveSong(skipTransition: boolean?)
	if skipTransition then
		FlxTransitionableState.skipNextTransIn = true
		FlxTransitionableState.skipNextTransOut = true
	end
	PlayState.cancelMusicFadeTween()
	CustomFadeTransition.nextCamera = if FlxTransitionableState.skipNextTransIn then nil else game.camOther
	MusicBeatState.switchState(if PlayState.isStoryMode then StoryMenuState:new() else FreeplayState:new())
	FlxG.sound.playMusic(Paths.music('freakyMenu'))
	PlayState.changedDifficulty = false
	PlayState.chartingMode = false
	game.transitioning = true
	WeekData.loadTheFirstEnabledMod()
end
