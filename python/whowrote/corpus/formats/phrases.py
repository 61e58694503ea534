"""What apps write in a person's name with nothing but its wording to tell it by.

Most are as open-source parsers of these exports list them, and the rest are model-written
translations. In another language such a line stays in.
"""

import re

from whowrote.corpus.messages import LeftOut

_DELETED = """
This message was deleted | You deleted this message | Message deleted
Diese Nachricht wurde gelöscht | Du hast diese Nachricht gelöscht
Se eliminó este mensaje | Eliminaste este mensaje | Este mensaje fue eliminado
Ce message a été supprimé | Vous avez supprimé ce message
Questo messaggio è stato eliminato | Hai eliminato questo messaggio
Mensagem apagada | Esta mensagem foi apagada | Você apagou esta mensagem
Dit bericht is verwijderd | Je hebt dit bericht verwijderd | U hebt dit bericht verwijderd
Ta wiadomość została usunięta | Usunięto wiadomość | Usunąłeś tę wiadomość
Данное сообщение удалено | Вы удалили данное сообщение | Это сообщение было удалено
Это сообщение удалено | Вы удалили это сообщение | Сообщение удалено
Bu mesaj silindi | Bu mesajı sildiniz | Pesan ini telah dihapus | Pesan ini dihapus
Anda menghapus pesan ini | Ši žinutė buvo ištrinta | Ištrynėte šią žinutę
Det här meddelandet har raderats | Du raderade det här meddelandet | Tämä viesti poistettiin
تم حذف هذه الرسالة | لقد حذفت هذه الرسالة | این پیام حذف شد | הודעה זו נמחקה
यह संदेश मिटाया गया | आपने यह संदेश मिटाया | यह संदेश हटा दिया गया था
此消息已删除 | 此消息已被删除 | 此訊息已被刪除 | 此訊息已刪除 | このメッセージは削除されました
이 메시지는 삭제되었습니다 | 삭제된 메시지입니다
"""
_NOTICES = """
Missed voice call | Missed video call | Missed group voice call | Missed group video call
live location shared | Waiting for this message
Waiting for this message. This may take a while
Verpasster Sprachanruf | Verpasster Videoanruf | Live-Standort wird geteilt
Llamada perdida | Llamada de voz perdida | Videollamada perdida
Appel vocal manqué | Appel vidéo manqué | Chiamata vocale persa | Videochiamata persa
Chamada de voz perdida | Chamada de vídeo perdida | Ligação de voz perdida
Gemiste spraakoproep | Gemiste video-oproep
Пропущенный голосовой вызов | Пропущенный аудиозвонок | Пропущенный видеозвонок
"""
# With the labels that start with a small letter, and those that follow the name of a file.
_MEDIA = """
null | medya dahil edilmedi | media tidak disertakan | image omitted | video omitted
audio omitted | sticker omitted | GIF omitted | Contact card omitted
file attached | Datei angehängt | archivo adjunto | fichier joint | file allegato
arquivo anexado | ficheiro anexado | bestand bijgevoegd | файл добавлен | dosya ekli
"""
WHATSAPP = {
    phrase.strip().casefold(): kind
    for kind, phrases in {
        LeftOut.DELETED: _DELETED,
        LeftOut.NOTICE: _NOTICES,
        LeftOut.NO_TEXT: _MEDIA,
    }.items()
    for phrase in re.split(r"[|\n]", phrases.strip())
}
META = re.compile(
    r"Liked a message|A aimé un message|Curtiu uma mensagem|Le gustó un mensaje"
    r"|Gefällt eine Nachricht|Hat eine Nachricht mit „Gefällt mir“ markiert"
    r"|Ha messo .Mi piace. a un messaggio|.{1,40} liked a message"
    r"|(?:.{1,40} r|R)eacted \S+ to your message|(?:.{1,40} a|A) réagi .{1,20} à votre message"
    r"|Reagiu .{1,20} à sua mensagem|Reaccionó con \S+ a tu mensaje"
    r"|You are now connected on Messenger|You can now message and call each other.{0,90}"
    r"|Say hi to your new Facebook friend, .{1,40}|(?:Audio call|Video chat|The video call) ended"
    r"|You (?:sent (?:an attachment|a (?:photo|video|sticker|link|voice message))|unsent a message"
    r"|named the group .+|(?:set|cleared) (?:the|your) (?:nickname|quick reaction|emoji).*"
    r"|changed the (?:group photo|(?:chat )?theme.*)|(?:added|removed) .+ the group"
    r"|(?:started|joined) (?:a|an|the) (?:video chat|(?:audio |video )?call)"
    r"|(?:created|left) the group|missed a (?:call|video chat).*|pinned a message)"
)
