function stopTimer(tag) { stop(game.modchartTimers, tag); }
