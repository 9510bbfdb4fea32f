function freeTweenKey(tag) { return 'tween_' + StringTools.trim('' + tag).split(' ').join('_').split('.').join(''); }
