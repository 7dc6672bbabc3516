//! What forms call their fields.

use crate::words::{Concept, Phrases};

table! {
    /// Words that carry no meaning in a key or a label.
    FILLER = "a|an|the|my|your|our|me|i|you|please|enter|type|here|of|for|in|on|is|it|this|with|and|or|field|box|checkbox|\
        required|optional|select|choose|pick|input|txt|text|agree|accept|what|whats|up|be|am|have|read|want|would|like|\
        yes|ihr|ihre|dein|deine|bitte|votre|vos|de|du|la|le|tu|su|el|ваше|ваш|ваша|введите|din|dit|ditt|uw|seu|il|tuo";
    /// Words that narrow a concept without changing whose it is, so a field may lack them.
    MILD = "billing|shipping|delivery|mailing|home|work|primary|main|contact|personal|full|new|current|old|account|customer|\
        number|no|date|code|credit|debit|card|payment|login|user|preferred|legal|daytime|day|residence|residential|first|\
        recipient|sender|member|register|signup|form|address|flight|trip|travel|city|airport|id|create|desired|guest|passenger|traveller|traveler|applicant|patient|student|attendee|visitor|person|adult";
    BILLING = "billing|bill|invoice|rechnung|rechnungsadresse|facturation";
    /// A second way to be reached, which a plain key does not mean.
    SPARE = "alternate|alternative|alt|secondary|other|evening|additional|backup|recovery|friend|friends";
    /// Words of a field that is about somebody else.
    THIRD_PARTY = "emergency|friend|spouse|kin|referee|guardian|maiden|mother|father";
    /// Words of a box that is ticked to say no.
    REFUSING = "not|dont|no|never|opt out|optout|unsubscribe|kein|keine|nicht|ne";
    /// Words that belong to the family name after them.
    PARTICLE = "van|von|de|del|della|der|den|da|di|du|la|le|dos|bin|al|ter";
    SHIPPING = "shipping|ship|delivery|lieferadresse|livraison|envio";
    CURRENT = "current|old|existing|aktuelles|altes|actuel|ancien|actual|текущий|старый";
    /// Words that speak of a day without saying which of a form's dates is meant.
    WHEN = "date|day|when|deliver|arrive|arrival|pickup|due|next|coming|week|datum|fecha";
    /// A field that asks for the previous one's value again.
    AGAIN = "confirm|confirmation|repeat|retype|re type|reenter|re enter|again|verify|conf|wiederholen|wiederholung|bestatigen|\
        bestatigung|confirmer|confirmez|confirmar|confirma|confirme|repetir|repite|conferma|ripeti|bevestig|herhaal|powtorz|\
        gentag|gjenta|повторите|повтор|подтвердите|подтверждение|еще раз";
    /// A field that is there to catch robots.
    TRAP = "leave this field blank|leave this field empty|leave this blank|leave this empty|leave it blank|do not fill|\
        dont fill|honeypot|honey pot|if you are human|if youre human|leer lassen|nicht ausfullen|laisser vide";
}

macro_rules! concepts {
    ($($concept:ident $tokens:literal = $names:literal;)*) => {
        /// Each concept, its `autocomplete` tokens, and its everyday names, English first. Names are folded when read.
        /// A `?` marks a generic word, which counts only where no other name stands.
        pub const NAMES: &[(Concept, &str, &str)] = &[$((Concept::$concept, $tokens, $names)),*];
    };
}

concepts! {
    Email "email" = "email|e mail|email address|e mail address|?mail|mail address|email id|eml|courriel|adresse email|adresse e mail|adresse mail|adresse électronique|e mail adresse|emailadres|mailadresse|correo|correo electrónico|correio electrónico|correio eletrônico|dirección de correo|indirizzo email|indirizzo e mail|endereço de e mail|adres e mail|e post|e postadresse|e posta|sähköposti|sähköpostiosoite|el paštas|el pašto adresas|e mail cím|e mailová adresa|почта|электронная почта|адрес электронной почты|эл почта|имейл|пошта|メール|メールアドレス|邮箱|电子邮件|郵箱|이메일|البريد";
    Username "username" = "username|user name|user id|userid|?user|?login|login name|login id|log in id|sign in id|account name|account id|member id|member name|member number|membership number|online id|membership id|customer id|customer number|client id|apple id|logon|log on id|uname|usr|?account|?identifier|benutzername|benutzer|nutzername|identifiant|pseudo|nom d'utilisateur|usuario|nombre de usuario|nome utente|nome de usuário|gebruikersnaam|brugernavn|brukernavn|användarnamn|käyttäjätunnus|felhasználónév|nazwa użytkownika|kullanıcı adı|uživatelské jméno|prihlasovacie meno|логин|имя пользователя|ник|потребителско име|потребител|ユーザー名|用户名|账号|帐号|아이디|اسم المستخدم";
    Password "current-password|new-password" = "password|pass word|passcode|passphrase|passwd|pwd|?pass|?pw|passwort|kennwort|mot de passe|contraseña|clave|senha|wachtwoord|hasło|heslo|jelszó|adgangskode|passord|lösenord|salasana|slaptažodis|şifre|parola|пароль|парола|パスワード|密码|密碼|비밀번호|كلمة المرور";
    Nickname "nickname" = "nickname|nick|screen name|display name|handle|alias";
    Pin "" = "pin|pin number";
    Given "given-name" = "first name|given name|forename|christian name|fname|f name|?first|name first|vorname|prénom|primer nombre|primeiro nome|voornaam|imię|fornavn|förnamn|etunimi|keresztnév|křestní jméno|krstné meno|prenume|όνομα|nama depan|名字";
    Family "family-name" = "last name|family name|surname|second name|lname|l name|?last|name last|nachname|familienname|nom de famille|apellido|primer apellido|cognome|sobrenome|apelido|achternaam|nazwisko|efternavn|etternavn|efternamn|sukunimi|vezetéknév|příjmení|priezvisko|pavardė|soyad|soyadı|nume de familie|επώνυμο|фамилия|прізвище|姓|nama belakang";
    Middle "additional-name" = "middle name|middle initial|mname|mi|segundo apellido|отчество";
    Name "name" = "?name|full name|your name|real name|contact name|first and last name|first last name|first name and last name|name and surname|?author|vollständiger name|vor und nachname|nom complet|nom et prénom|prénom et nom|nombre completo|nombre y apellidos|nome completo|nome e cognome|imię i nazwisko|fulde navn|fullt navn|teljes név|meno a priezvisko|jméno a příjmení|ad soyad|?naam|?navn|?namn|?nimi|?név|фио|ф и о|氏名|お名前|姓名|이름|الاسم";
    GivenOrName "" = "?nombre|?nome|?имя|?име|?ім'я|?meno|?jméno|?vardas|?ad|?adı|?名";
    FamilyOrName "" = "?nom|?nume";
    Honorific "honorific-prefix" = "salutation|honorific|anrede|civilité";
    Company "organization" = "company|company name|organization|organisation|organization name|organisation name|business|business name|employer|firm|institution|org|firma|firmenname|unternehmen|société|entreprise|nom de l'entreprise|raison sociale|empresa|nombre de la empresa|azienda|società|bedrijf|bedrijfsnaam|nazwa firmy|firmanavn|virksomhed|yritys|cégnév|společnost|spoločnosť|įmonė|компания|организация|название компании|фирма|会社|公司|회사";
    JobTitle "organization-title" = "job title|job|occupation|position|profession";
    Phone "tel|tel-national|tel-local" = "phone|phone number|telephone|telephone number|tel|mobile|mobile number|mobile phone|cell|cell phone|cell number|contact number|phone no|telefon|telefonnummer|handy|handynummer|mobilnummer|mobiltelefon|rufnummer|mobil|téléphone|numéro de téléphone|portable|teléfono|móvil|celular|número de teléfono|telefone|telemóvel|cellulare|telefoon|telefoonnummer|numer telefonu|telefonu|puhelin|puhelinnumero|matkapuhelin|telefonszám|telefónne číslo|telefonní číslo|telefonas|telefono numeris|τηλέφωνο|телефон|телефона|телефонен номер|電話|电话|手机|手機|전화|휴대폰|الهاتف|الجوال";
    DialCode "tel-country-code|tel-area-code" = "country code|dial code|dialing code|calling code|area code|phone code|phone prefix|phone country|vorwahl|ländervorwahl|indicatif|prefijo|prefisso";
    Extension "tel-extension" = "extension|ext|phone extension|phone ext";
    Fax "" = "fax|fax number|telefax|факс";
    Street "street-address|address-line1" = "?address|?addr|street|street address|street name|address line 1|address 1|addr 1|line 1|street 1|street address 1|address line|address line one|first line of address|search address|search for address|find address|address finder|?adresse|straße|strasse|straße und hausnummer|straße hausnummer|anschrift|adresszeile 1|rue|voie|numéro et rue|adresse 1|?dirección|calle|domicilio|?indirizzo|?endereço|rua|morada|logradouro|straat|?adres|ulica|ulice|?adresa|gade|vej|vejnavn|gateadresse|gatuadress|katuosoite|lähiosoite|?osoite|utca|?cím|gatvė|?adresas|διεύθυνση|?адрес|улица|番地|?住所|?地址|详细地址|?주소|العنوان";
    Street2 "address-line2" = "address line 2|address 2|addr 2|line 2|street 2|street address 2|street address line 2|address line two|second address line|second line of address|apartment|apt|suite|flat|?unit|?floor|?building|additional address|address continued|extended address|adresszusatz|zusatz|adresszeile 2|adresse 2|complément|complément d'adresse|appartement|piso|departamento|apartamento|complemento|dirección 2|interno|appartamento|toevoeging|mieszkanie|leilighet|lejlighed|emelet|квартира|апартамент|建物";
    Street3 "address-line3|address-level3" = "address line 3|address 3|addr 3|line 3|street 3|neighborhood|neighbourhood|bairro|colonia|barrio";
    HouseNumber "" = "house number|house no|street number|building number|hausnummer|hausnr|huisnummer|husnummer|numer domu|numero civico|házszám|číslo domu";
    City "address-level2" = "city|town|city name|town city|suburb|locality|municipality|ort|stadt|wohnort|ville|commune|localité|ciudad|localidad|población|municipio|città|comune|località|cidade|localidade|plaats|woonplaats|stad|miasto|miejscowość|?by|bynavn|poststed|sted|postort|kaupunki|postitoimipaikka|város|település|město|mesto|obec|miestas|oraș|localitate|şehir|kota|πόλη|город|град|населено място|місто|市区町村|城市|도시|المدينة";
    State "address-level1" = "state|province|region|county|territory|prefecture|state province|state name|?zone|administrative area|bundesland|kanton|département|provincia|estado|comunidad|provincie|województwo|megye|kraj region|apskritis|județ|область|област|регион|都道府県|省";
    PostalCode "postal-code" = "zip|zip code|postcode|post code|postal code|postal|zip postal code|pincode|eircode|plz|postleitzahl|code postal|código postal|?cp|?cap|codice postale|cep|kod pocztowy|postnummer|postnr|postinumero|irányítószám|psč|pašto kodas|cod poștal|posta kodu|kode pos|ταχυδρομικός|индекс|пощенски код|郵便番号|邮编|邮政编码|우편번호";
    Country "country|country-name" = "country|country name|country region|country or region|country territory|nation|land|pays|país|paese|nazione|kraj|maa|ország|krajina|země|šalis|țara|ülke|χώρα|страна|държава|країна|国家|国|국가|الدولة";
    CardNumber "cc-number" = "card number|credit card number|debit card number|card no|card num|cc number|cc num|cc no|?card|?credit card|?pan|kartennummer|kreditkartennummer|numéro de carte|numéro de la carte|número de tarjeta|número de la tarjeta|numero carta|numero della carta|número do cartão|kaartnummer|numer karty|kortnummer|kortin numero|kártyaszám|číslo karty|номер карты|カード番号|卡号";
    CardName "cc-name" = "name on card|name on the card|name on credit card|name as it appears on card|cardholder|card holder|cardholder name|card holder name|holder name|holder|card name|card owner|cc name|cc owner|karteninhaber|name auf der karte|name des karteninhabers|titulaire|nom sur la carte|nom du titulaire|titular|nombre del titular|nombre en la tarjeta|titolare|nome no cartão|kaarthouder|kortholder|名義";
    CardCode "cc-csc" = "cvv|cvc|csc|cvn|cvv 2|cvc 2|ccv|security code|card security code|card code|card verification|card verification code|card verification number|security number|prüfnummer|kartenprüfnummer|prüfziffer|sicherheitscode|cryptogramme|code de sécurité|código de seguridad|codice di sicurezza|código de segurança|セキュリティコード";
    CardType "cc-type" = "card type|credit card type|cc type|card brand";
    Expiry "cc-exp" = "expiry|expiration|expires|expire|exp|expiry date|expiration date|exp date|card expiry|card expiration|valid thru|valid until|mm yy|mm yyyy|mm aa|mm jj|ablaufdatum|gültig bis|gültigkeit|date d'expiration|caducidad|vencimiento|fecha de caducidad|fecha de vencimiento|scadenza|validade|vervaldatum|udløbsdato|срок действия|有効期限";
    ExpiryMonth "cc-exp-month" = "expiry month|expiration month|exp month|expire month|expires month|expiry date month|expiration date month|exp date month|card month|cc month|exp mm|ablaufmonat|mois d'expiration";
    ExpiryYear "cc-exp-year" = "expiry year|expiration year|exp year|expire year|expires year|expiry date year|expiration date year|exp date year|card year|cc year|exp yy|ablaufjahr|année d'expiration";
    Birthday "bday" = "date of birth|birth date|birthday|dob|born|birth|bday|geburtsdatum|geburtstag|date de naissance|fecha de nacimiento|data di nascita|data de nascimento|geboortedatum|data urodzenia|fødselsdato|дата рождения|生年月日";
    Day "bday-day" = "?day|?dd|birth day of month|dob day|bday day|birthday day|day of birth|?tag|?jour|?día";
    Month "bday-month" = "?month|?mm|birth month|dob month|bday month|birthday month|month of birth|?monat|?mois|?mes|?mese";
    Year "bday-year" = "?year|?yy|?yyyy|birth year|dob year|bday year|birthday year|year of birth|?jahr|?année|?año|?anno";
    Gender "sex" = "gender|sex|geschlecht|sexe|género|sexo";
    Website "url" = "website|web site|url|homepage|web address|webseite|site web|sitio web|сайт";
    Message "" = "message|comment|reply|response|enquiry|inquiry|feedback|?note|?question|?body|nachricht|kommentar|commentaire|mensaje|comentario|messaggio|mensagem|bericht|сообщение|комментарий";
    Subject "" = "subject|betreff|objet|sujet|asunto|oggetto|assunto|тема";
    Search "" = "search|query|keyword|?q|suche|recherche|rechercher|buscar|поиск";
    Coupon "" = "coupon|coupon code|promo|promo code|promotion code|discount code|voucher|voucher code|gutschein|gutscheincode|code promo";
    OneTimeCode "one-time-code" = "one time code|one time password|one time passcode|otp|totp|mfa|mfa code|verification code|confirmation code|authentication code|sms code|2fa|two factor|digit code|?code|bestätigungscode|code de vérification|código de verificación";
    Captcha "" = "captcha|anti spam|anti robot|characters you see|characters shown|code shown|text in the image|код с картинки|验证码";
    Quantity "" = "quantity|qty|how many|anzahl|menge|quantité|cantidad";
    Amount "transaction-amount" = "amount|sum|betrag|montant|importe";
    Payee "" = "payee|beneficiary|?recipient|pay to|empfänger|bénéficiaire|destinatario";
    BankAccount "" = "iban|account number|bank account|bank account number|routing number|sort code|kontonummer";
    NationalId "" = "ssn|social security|social security number|national id|national insurance|passport number|tax id|dni|nif|cpf|codice fiscale";
    Origin "" = "?from|origin|leaving from|flying from|departing from|depart from|departure city|departure airport|departure station|from city|?von|abflughafen|origen|?desde";
    Destination "" = "?to|destination|going to|flying to|where to|arrival city|arrival airport|arrival station|to city|?nach|ziel|reiseziel|destino";
    Start "" = "depart|departing|departure|leaving|leave|outbound|check in|start|starting|hinflug|hinfahrt|abreise|anreise|aller|ida|salida";
    End "" = "return|returning|back|inbound|check out date|check out|end|until|rückflug|rückfahrt|retour|vuelta|regreso";
    People "" = "adult|passenger|traveller|traveler|guest|people|person|party size|erwachsene|personen|adulte|adulto";
    Children "" = "child|children|kid|kinder|enfant|niño";
    Newsletter "" = "news|newsletter|marketing|mailing list|updates|offers|promotional|promotions|lettre d’information|infolettre|boletín|boletim|nieuwsbrief|nyhetsbrev|nyhedsbrev|uutiskirje|biuletyn|hírlevél|рассылка|рассылку";
    Terms "" = "terms|terms and conditions|terms of service|terms of use|tos|conditions|agb|nutzungsbedingungen|geschäftsbedingungen|cgu|cgv|términos|términos y condiciones|condiciones|termos|termini|condizioni|voorwaarden|villkor|villkoren|vilkår|regulamin|podmínky|условия";
    RoundTrip "" = "round trip|return flight|return trip|return ticket|return journey|hin und rückflug|aller retour|ida y vuelta";
    OneWay "" = "one way|one way flight|one way trip|single ticket|aller simple|solo ida";
    File "" = "file|attachment|upload|attach";
}

/// Two different members of one set name different fields.
pub const CONTRASTS: &[&[Phrases]] = &[
    &[Phrases("home|private|personal"), Phrases("work|office|business")],
    &[BILLING, SHIPPING],
    &[CURRENT, Phrases("new|neues|nouveau|nueva|nuova|новый")],
];

/// Everyday names that ISO 3166 lacks.
pub const COUNTRY_ALIASES: &str = "US|United States|USA|U.S.|America|Vereinigte Staaten|États-Unis|Estados Unidos
GB|United Kingdom|UK|Great Britain|Britain|Vereinigtes Königreich|Royaume-Uni|Reino Unido
DE|Deutschland|Allemagne|Alemania|Germania
FR|Frankreich|Francia
ES|España|Spanien|Espagne
IT|Italia|Italien|Italie
NL|Netherlands|The Netherlands|Holland|Nederland|Niederlande|Pays-Bas
AT|Österreich|Autriche
CH|Schweiz|Suisse|Suiza
KR|South Korea
KP|North Korea
RU|Russia
CZ|Czech Republic
TR|Turkey|Türkiye
VN|Vietnam
AE|UAE";
