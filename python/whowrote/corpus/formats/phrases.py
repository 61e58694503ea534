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
이 메시지는 삭제되었습니다 | 삭제된 메시지입니다 | 이 메시지를 삭제했습니다 | 삭제한 메시지입니다
这条消息已被删除 | 您已删除这条消息 | 信息已删除 | 您已刪除此訊息 | このメッセージを削除しました
Apagou esta mensagem | Esta mensagem foi apagada pelo remetente
Usunąłeś(-ęłaś) tę wiadomość | Usunąłeś(aś) tę wiadomość | Jūs ištrynėte šią žinutę
Det här meddelandet raderades | Detta meddelande raderades | Du raderade detta meddelande
Denne meldingen ble slettet | Du slettet denne meldingen | Poistit tämän viestin
Denne besked blev slettet | Denne besked er blevet slettet | Du slettede denne besked
Du har slettet denne besked | Šī ziņa tika izdzēsta | Jūs izdzēsāt šo ziņu
See sõnum on kustutatud | Kustutasid selle sõnumi | Ez az üzenet törlésre került
Törölted ezt az üzenetet | Tato zpráva byla odstraněna | Tato zpráva byla smazána
Tuto zprávu jste odstranil/a | Tuto zprávu jste smazal/a | Táto správa bola odstránená
Túto správu ste odstránili | Ova je poruka izbrisana | Ova poruka je izbrisana
Izbrisali ste ovu poruku | To sporočilo je bilo izbrisano | To sporočilo ste izbrisali
Acest mesaj a fost șters | Ați șters acest mesaj | Aquest missatge s'ha suprimit
Has suprimit aquest missatge | Αυτό το μήνυμα διαγράφηκε | Διαγράψατε αυτό το μήνυμα
Це повідомлення було видалено | Ви видалили це повідомлення | Съобщението беше изтрито
Изтрихте това съобщение | Anda telah menghapus pesan ini | Mesej ini telah dipadam
Anda telah memadamkan mesej ini | Tin nhắn này đã bị xóa | Tin nhắn này đã bị xoá
Bạn đã xóa tin nhắn này | Bạn đã xoá tin nhắn này | ข้อความนี้ถูกลบแล้ว | คุณลบข้อความนี้
Ujumbe huu ulifutwa | Umefuta ujumbe huu | מחקת הודעה זו | מחקת את ההודעה הזו
أنت حذفت هذه الرسالة | این پیام حذف شده است | شما این پیام را حذف کردید
यह मैसेज डिलीट कर दिया गया है | आपने यह मैसेज डिलीट किया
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
Videochamada perdida | Cevapsız sesli arama | Cevapsız görüntülü arama
Nieodebrane połączenie | Nieodebrane poł. głosowe | Nieodebrane poł. wideo
Missat röstsamtal | Missat videosamtal | Tapt taleanrop | Tapt videoanrop
Vastaamaton äänipuhelu | Vastaamaton videopuhelu | Zmeškaný hlasový hovor | Zmeškaný videohovor
Praleistas balso skambutis | Praleistas video skambutis | Nem fogadott hanghívás
Nem fogadott videohívás | Пропущений аудіодзвінок | Пропущений відеодзвінок
Panggilan suara tak terjawab | Panggilan video tak terjawab | مكالمة صوتية فائتة
مكالمة فيديو فائتة | שיחה קולית שלא נענתה | שיחת וידאו שלא נענתה | 未接语音通话 | 未接视频通话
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
