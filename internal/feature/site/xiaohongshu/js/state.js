// Reads the site's own stores, which only the page's world can see. It changes nothing, and copies
// out plain values: the stores are circular. A probe answers null while its data is not there.

/** @typedef {any} Stored Whatever the site keeps; none of it is promised. */

/** Most leaves are Vue refs. @param {Stored} leaf @returns {Stored} */
const unwrap = leaf => leaf?.value ?? leaf?._value ?? leaf;

/** @param {...string} path @returns {Stored} */
const at = (...path) => path.reduce((store, key) => unwrap(store?.[key]), Reflect.get(window, '__INITIAL_STATE__'));

/** @param {Stored} value */
const text = value => String(value ?? '');

/** @param {Stored} value @returns {Stored[]} */
const list = value => Array.isArray(unwrap(value)) ? [...unwrap(value)] : [];

/** @param {Stored} millis */
const time = millis => Number(millis) > 0 ? new Date(Number(millis)).toISOString().replace(/\.\d+Z/, 'Z') : '';

/** @param {Stored} user */
const author = user => ({ user_id: text(user?.userId ?? user?.user_id), nickname: text(user?.nickname || user?.nickName) });

/** @param {Stored} info */
const reactions = info => ({
  likes: text(info?.likedCount), favorites: text(info?.collectedCount), comment_count: text(info?.commentCount),
  liked: !!info?.liked, favorited: !!info?.collected,
});

/** @param {Stored} type */
const kind = type => type === 'video' ? 'video' : 'image';

/** Live rooms and suggested searches stand among the notes. @param {Stored} feeds */
const cards = feeds =>
  list(feeds)
    .filter(feed => feed?.noteCard && (feed.modelType ?? 'note') === 'note')
    .map(({ id, xsecToken, noteCard }) => ({
      feed_id: text(id ?? noteCard.noteId), xsec_token: text(xsecToken ?? noteCard.xsecToken), title: text(noteCard.displayTitle),
      type: kind(noteCard.type), ...author(noteCard.user), ...reactions(noteCard.interactInfo),
    }));

/** @param {Stored} stored @returns {object} */
const comment = stored => ({
  comment_id: text(stored.id), ...author(stored.userInfo), content: text(stored.content), likes: text(stored.likeCount),
  time: time(stored.createTime), location: text(stored.ipLocation),
  reply_count: Math.trunc(Number(stored.subCommentCount)) || 0, replies: list(stored.subComments).map(comment),
});

/** @param {Stored} video */
function playable(video) {
  // The keys are the site's names for codecs, which change. H.264 plays everywhere.
  const streams = video?.media?.stream ?? {};
  const stream = ['h264', ...Object.keys(streams)].flatMap(key => list(streams[key])).find(each => each?.masterUrl);
  return stream ? { url: text(stream.masterUrl), seconds: Math.round(Number(stream.duration) / 1000) || 0 } : null;
}

/** @param {Stored} message */
function notification({ title, time: seconds, userInfo, user, commentInfo, itemInfo }) {
  const from = userInfo ?? user, note = itemInfo?.type === 'note_info' ? itemInfo : undefined;
  return {
    user_id: text(from?.userid ?? from?.userId), nickname: text(from?.nickname), did: text(title), time: time(seconds * 1000),
    comment_id: text(commentInfo?.id), content: text(commentInfo?.content),
    feed_id: text(note?.id), xsec_token: text(note?.xsecToken), title: text(note?.content),
    removed: [commentInfo, itemInfo].some(info => (info?.illegalInfo?.illegalStatus || 'NORMAL') !== 'NORMAL'),
  };
}

/** @param {Stored} value @param {string[]} path @returns {boolean} */
function leadsAnywhere(value, [key, ...rest]) {
  const stored = unwrap(value);
  if (stored === undefined || stored === null || key === undefined) return stored !== undefined && stored !== null;
  return (key === '*' ? Object.values(stored) : [stored[key]]).some(next => leadsAnywhere(next, rest));
}

const probes = {
  /** @param {string} path in which * is any key or item */
  has: path => leadsAnywhere(at(), path.split('.')),

  unread() {
    const counts = at('notification', 'notificationCount');
    return counts?.unreadCount === undefined ? null : {
      unread: Number(counts.unreadCount), mentions: Number(counts.mentions) || 0, likes: Number(counts.likes) || 0,
      connections: Number(counts.connections) || 0,
    };
  },

  /** @param {string} tab */
  notifications(tab) {
    const stored = at('notification', 'notificationMap', tab);
    return !stored?.messageList ? null : { notifications: list(stored.messageList).map(notification), complete: !unwrap(stored.hasMore) };
  },

  user() {
    const info = at('user', 'userInfo');
    return { ...author(info), guest: info?.guest === true };
  },

  /** @param {string} store */
  feeds: store => list(at(store, 'feeds')).length ? cards(at(store, 'feeds')) : null,

  /** @param {string} id */
  note(id) {
    const note = at('note', 'noteDetailMap', id, 'note');
    return !note?.noteId ? null : {
      feed_id: id, xsec_token: text(note.xsecToken), title: text(note.title), type: kind(note.type), ...author(note.user),
      ...reactions(note.interactInfo),
      content: text(note.desc).replaceAll('[话题]#', ''), time: time(note.time), location: text(note.ipLocation),
      tags: list(note.tagList).map(tag => text(tag?.name)), video: playable(note.video),
      images: list(note.imageList).map(image => text(image?.urlDefault || image?.urlPre)),
    };
  },

  /** @param {string} id */
  comments(id) {
    const comments = at('note', 'noteDetailMap', id, 'comments');
    return {
      list: list(comments?.list).map(comment),
      ended: comments?.hasMore === false && (comments.firstRequestFinish === true || list(comments.list).length > 0),
    };
  },

  profile() {
    const data = at('user', 'userPageData'), info = data?.basicInfo;
    /** @param {string} type */
    const count = type => text(list(data.interactions).find(each => each?.type === type)?.count);
    return !info?.nickname ? null : {
      nickname: text(info.nickname), red_id: text(info.redId), description: text(info.desc), location: text(info.ipLocation),
      following: count('follows'), followers: count('fans'), likes_and_favorites: count('interaction'),
      feeds: cards(list(at('user', 'notes'))[at('user', 'activeTab')?.index ?? 0]),
    };
  },
};

/** @param {keyof typeof probes} name @param {unknown[]} args @returns {unknown} */
export function probe(name, ...args) {
  return Reflect.apply(probes[name], probes, args);
}
