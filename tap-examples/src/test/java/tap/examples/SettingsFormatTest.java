package tap.examples;

import java.util.List;
import tap.examples.SettingsFormat.Setting;
import tap.format.Format;
import tap.testing.FormatContract;
import tap.type.RecordType;

class SettingsFormatTest extends FormatContract<Setting> {
  @Override
  protected Format format() {
    return new SettingsFormat();
  }

  @Override
  protected RecordType<Setting> type() {
    return RecordType.of(Setting.class);
  }

  @Override
  protected List<Setting> records() {
    return List.of(new Setting("a", "1"), new Setting("é", "x=y"), new Setting("empty", ""));
  }
}
