function stop(all, tag) { if (all.exists(tag)) { all.get(tag).cancel(); all.get(tag).destroy(); all.remove(tag); } }
